OWN_TABLES = [] if plan.settings.selection.scenario else ["features", "runtimes"]


rule selection_scores:
    """The selectors under cross-validation, on an ASlib scenario or on the run's own tables."""
    input:
        [plan.table(name) for name in OWN_TABLES],
        request=study_request("selection", requests.selection, plan),
    output:
        plan.table("selection"),
        plan.table("selection_holes"),
    threads: 8
    resources:
        mem_mb=for_study("mem_mb"),
        runtime=for_study("runtime"),
    message:
        "Evaluating the selectors"
    shell:
        python("selection", "{input.request:q} {threads} {output:q}")


rule selection:
    """Which algorithm selector closes most of the gap to the virtual best solver."""
    input:
        rules.selection_scores.output,
    output:
        page=plan.results / "selection.html",
    localrule: True
    message:
        "Writing {output.page}"
    shell:
        PAGE
