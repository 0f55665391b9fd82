from pathlib import Path

from satscope.pipeline.studies import StudyJob, run_classification

run_classification(StudyJob.of(snakemake), Path(snakemake.input.features))
