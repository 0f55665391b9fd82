import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.studies import run_study

request, threads, *outputs = sys.argv[1:]
with job():
    run_study(Path(request), [Path(output) for output in outputs], int(threads))
