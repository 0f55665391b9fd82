import sys
from pathlib import Path

from satscope.errors import reported
from satscope.report.page import write_report

results = Path(sys.argv[1])
with reported():
    write_report(results / "tables", results / "report.html", results / "paper")
