import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.paper import run_experiment

request, threads, folder = sys.argv[1:]
with job():
    run_experiment(Path(request), Path(folder), int(threads))
