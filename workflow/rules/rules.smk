rule structure_rules:
    """Short rules over the structure features, for each family and for when a solver wins."""
    input:
        plan.table("features"),
        plan.table("runtimes"),
        request=study_request("rules", plan.request, "rules", "seed", "rules"),
    output:
        plan.table("rules"),
        plan.table("rules_skipped"),
    resources:
        mem_mb=for_study("mem_mb"),
        runtime=for_study("runtime"),
    message:
        "Learning rules over the structure features"
    shell:
        STUDY


rule rules_methods:
    """The three cardinality encodings and MaxSAT, by size and time."""
    input:
        request=study_request("rules_methods", plan.request, "rules_methods", "seed", "rules"),
    output:
        plan.table("rules_methods"),
    resources:
        mem_mb=for_study("mem_mb"),
        runtime=for_study("runtime"),
    message:
        "Comparing the cardinality encodings and MaxSAT"
    shell:
        STUDY


rule rules:
    """Readable rules learnt by SAT, and which way of learning them is the quickest."""
    input:
        rules.structure_rules.output,
        rules.rules_methods.output,
    output:
        page=plan.results / "rules.html",
    localrule: True
    message:
        "Writing {output.page}"
    shell:
        PAGE
