rule report:
    """The page, and each of its tables and figures for a paper."""
    input:
        rules.features.output,
        rules.covers.output,
        rules.evolution.output,
        rules.runtimes.output,
        rules.classification.output,
        rules.portfolio.output,
        rules.structure_rules.output,
    output:
        page=plan.results / "report.html",
        paper=touch(plan.results / "paper" / ".complete"),
    localrule: True
    message:
        "Writing {output.page}"
    shell:
        PAGE
