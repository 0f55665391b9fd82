import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.tuning.results import gather

request, results, *earlier = map(Path, sys.argv[1:])
with job():
    gather(request, earlier, results / "tables")
