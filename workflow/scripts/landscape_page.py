import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.report.landscape.page import write_page

results = Path(sys.argv[1])
with job():
    write_page(results / "tables", results / "landscape.html", results / "paper")
