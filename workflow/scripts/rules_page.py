import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.report.rules import write_page

results = Path(sys.argv[1])
with job():
    write_page(results / "tables", results / "rules.html", results / "paper")
