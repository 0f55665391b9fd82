from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

if Path("config.yaml").exists():

    configfile: "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/instances.smk"
include: "workflow/rules/classification.smk"
include: "workflow/rules/portfolio.smk"
include: "workflow/rules/report.smk"


rule all:
    """Every table of the main study, the report and the paper's files."""
    default_target: True
    input:
        rules.report.output,


rule everything:
    """The main study and all the others."""
    input:
        rules.all.input,


onstart:
    plan.start()


onsuccess:
    plan.tidy()
    say("\n".join(plan.closing_lines()))
