import sys
from pathlib import Path

from satscope.pipeline.gather import gather_published
from satscope.pipeline.jobs import job

with job():
    gather_published(*map(Path, sys.argv[1:]))
