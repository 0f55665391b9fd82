import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.tuning.phases import run_share

request, phase, share, output, *earlier = sys.argv[1:]
with job():
    run_share(Path(request), list(map(Path, earlier)), phase, int(share), Path(output))
