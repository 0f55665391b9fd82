import sys
from pathlib import Path

from satscope.errors import reported
from satscope.report.sections.selection import write_page

results = Path(sys.argv[1])
with reported():
    write_page(results / "tables", results / "selection.html", results / "paper")
