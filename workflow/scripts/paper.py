import sys
from pathlib import Path

from satscope.errors import reported
from satscope.report.experiment import write_experiment

tables, page = map(Path, sys.argv[1:])
with reported():
    write_experiment(tables, page, page.parent / "paper" / "experiment")
