import sys
from pathlib import Path

from satscope.errors import reported
from satscope.pipeline.studies import run_study

request, threads, *outputs = sys.argv[1:]
with reported():
    run_study(Path(request), [Path(output) for output in outputs], int(threads))
