import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.landscape import gather

request, results, *shares = map(Path, sys.argv[1:])
with job():
    gather(request, results / "tables", shares)
