from pathlib import Path

from satscope.report.page import write_report

tables, paper = Path(snakemake.input[0]).parent, Path(snakemake.output.paper).parent
write_report(tables, Path(snakemake.output.page), paper)
