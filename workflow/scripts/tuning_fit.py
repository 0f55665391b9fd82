import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.tuning.results import fit

request, model, output, *earlier = map(Path, sys.argv[1:])
with job():
    fit(request, earlier, model, output)
