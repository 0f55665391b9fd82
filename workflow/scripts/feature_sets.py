import sys
from pathlib import Path

from satscope.pipeline.feature_sets import gather_feature_sets
from satscope.pipeline.jobs import job

with job():
    gather_feature_sets(*map(Path, sys.argv[1:]))
