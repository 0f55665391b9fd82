import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.landscape import run_share

request, share, output = sys.argv[1:]
with job():
    run_share(Path(request), int(share), Path(output))
