import sys
from pathlib import Path

from satscope.errors import reported
from satscope.pipeline.feature_sets import gather_feature_sets

with reported():
    gather_feature_sets(*map(Path, sys.argv[1:]))
