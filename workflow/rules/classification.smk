rule classification:
    """How well the features tell the families apart."""
    input:
        features=plan.table("features"),
        request=planned(plan.request, "classification", "seed", "classification"),
    output:
        [plan.table(name) for name in ["classification", "predictions", "confusion", "families"]],
    threads: 8
    message:
        "Classifying the families"
    shell:
        STUDY
