rule feature_sets:
    """The sets that the studies compare and their costs, with the user's own tables joined in."""
    input:
        features=plan.table("features"),
        request=planned(requests.extra_features, plan),
    output:
        [plan.table(name) for name in ["feature_sets", "extra_features", "unmatched_features"]],
    localrule: True
    message:
        "Listing the feature sets"
    shell:
        python("feature_sets", "{input.request:q} {input.features:q}")


rule classification:
    """How well each set of features tells the families apart."""
    input:
        plan.table("features"),
        plan.table("extra_features"),
        request=study_request(
            "classification", plan.request, "classification", "seed", "classification"
        ),
    output:
        [plan.table(name) for name in ["classification", "predictions", "confusion", "families"]],
        [plan.table(name) for name in ["comparisons", "importance"]],
    threads: 8
    resources:
        mem_mb=for_study("mem_mb"),
        runtime=for_study("runtime"),
    message:
        "Classifying the families"
    shell:
        STUDY
