from snakemake.utils import min_version

from satscope.errors import reported
from satscope.pipeline.settings_files import has_own_settings

min_version("9.27")

if reported()(has_own_settings)():

    configfile: "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/instances.smk"
include: "workflow/rules/classification.smk"
include: "workflow/rules/portfolio.smk"
include: "workflow/rules/rules.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/selection.smk"
include: "workflow/rules/landscape.smk"
include: "workflow/rules/tuning.smk"
include: "workflow/rules/decomposition.smk"
include: "workflow/rules/paper.smk"


rule all:
    """Every table of the main study, the report and the paper's files; or a preset's experiment."""
    default_target: True
    input:
        rules.paper.output if plan.settings.paper.track else rules.report.output,


rule everything:
    """The main study and all the others."""
    input:
        rules.all.input,
        rules.selection.output,
        rules.landscape.output,
        rules.tuning.output,
        rules.decomposition.output,
        rules.rules.output,


onstart:
    with reported():
        hooks.start(plan)


onsuccess:
    hooks.finish(plan)
