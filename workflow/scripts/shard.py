import sys
from pathlib import Path

from satscope.pipeline.jobs import job
from satscope.pipeline.resources import insist
from satscope.pipeline.worker import run_shard

manifest, output, threads, on_failed = sys.argv[1:]
with job():
    run_shard(Path(manifest), Path(output), int(threads))
    if on_failed == "retry":
        insist(Path(output))
