import sys
from pathlib import Path

from satscope.errors import reported
from satscope.pipeline.worker import run_shard

with reported():
    run_shard(*map(Path, sys.argv[1:]))
