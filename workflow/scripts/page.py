import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.pages import write_page

with job():
    write_page(Path(sys.argv[1]))
