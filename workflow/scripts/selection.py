import sys
from pathlib import Path

from satscope.errors import reported
from satscope.pipeline.selection import run_selection

request, threads, scores, holes = sys.argv[1:]
with reported():
    run_selection(Path(request), int(threads), Path(scores), Path(holes))
