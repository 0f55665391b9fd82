from pathlib import Path

from satscope.pipeline.gather import GATHERERS

shards = map(Path, snakemake.input.shards)
GATHERERS[snakemake.rule](Path(snakemake.input.request), shards, Path(snakemake.output.table))
