import sys
from pathlib import Path

from satscope.errors import reported
from satscope.pipeline.gather import gather

with reported():
    gather(*map(Path, sys.argv[1:]))
