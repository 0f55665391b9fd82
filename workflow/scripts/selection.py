import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.selection import run_selection

request, threads, scores, holes = sys.argv[1:]
with job():
    run_selection(Path(request), int(threads), Path(scores), Path(holes))
