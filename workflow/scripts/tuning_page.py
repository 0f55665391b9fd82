import sys
from pathlib import Path

from satscope.report.tuning.page import write_page

from satscope.pipeline.jobs import job

results = Path(sys.argv[1])
with job():
    write_page(results / "tables", results / "tuning.html", results / "paper")
