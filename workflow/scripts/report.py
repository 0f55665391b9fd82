import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.report.page import write_report

results = Path(sys.argv[1])
with job():
    write_report(results / "tables", results / "report.html", results / "paper")
