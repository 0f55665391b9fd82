from satscope.pipeline.settings import Settings
from satscope.pipeline.worker import compile_kernels

compile_kernels(Settings.parse(snakemake.params.settings))
