import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.report.experiment import write_experiment

tables, page = map(Path, sys.argv[1:])
with job():
    write_experiment(tables, page, page.parent / "paper" / "experiment")
