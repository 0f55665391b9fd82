import sys
from pathlib import Path

from satscope.pipeline.gather import gather
from satscope.pipeline.jobs import job

with job():
    gather(*map(Path, sys.argv[1:]))
