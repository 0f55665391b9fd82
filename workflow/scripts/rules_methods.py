import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.rules import COMPARISON
from satscope.pipeline.studies import run_study

with job():
    run_study(Path(sys.argv[1]), [Path(sys.argv[2])], threads=1, study=COMPARISON)
