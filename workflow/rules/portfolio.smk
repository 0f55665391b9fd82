if plan.settings.runtimes.published:

    rule runtimes:
        """Published runtimes, joined to the instances."""
        input:
            features=plan.table("features"),
            request=planned(requests.published, plan),
        output:
            plan.table("runtimes"),
            plan.table("unmatched"),
        localrule: True
        message:
            "Reading the published runtimes"
        shell:
            python("published", "{input.request:q} {input.features:q} {output:q}")


rule portfolio:
    """Whether choosing a solver by the features would pay."""
    input:
        plan.table("features"),
        plan.table("extra_features"),
        plan.table("runtimes"),
        request=study_request("portfolio", plan.request, "portfolio", "seed", "portfolio"),
    output:
        [plan.table(name) for name in ["portfolio", "choices", "portfolio_notes"]],
        plan.table("portfolio_comparisons"),
    threads: 8
    resources:
        mem_mb=for_study("mem_mb"),
        runtime=for_study("runtime"),
    message:
        "Simulating the portfolio"
    shell:
        STUDY
