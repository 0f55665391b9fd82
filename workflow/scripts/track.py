import sys
from pathlib import Path

from satscope.errors import reported
from satscope.pipeline.paper import run_experiment

request, threads, folder = sys.argv[1:]
with reported():
    run_experiment(Path(request), Path(folder), int(threads))
