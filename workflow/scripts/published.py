import sys
from pathlib import Path

from satscope.errors import reported
from satscope.pipeline.gather import gather_published

with reported():
    gather_published(*map(Path, sys.argv[1:]))
