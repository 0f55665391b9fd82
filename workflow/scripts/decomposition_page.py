import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.report.decomposition.page import write_page

results = Path(sys.argv[1])
with job():
    write_page(results / "tables", results / "decomposition.html", results / "paper")
