from satscope.tables.schema import SCHEMAS

TUNING_REQUEST = study_request("tuning", requests.tuning, plan)


def tuning_found_before(step):
    """What the jobs before a phase, the fit or the tables have found."""
    order = ["prepare", "race", "search", "fit", "test", "tables"]
    return [
        plan.work / "tuning" / name
        for earlier in order[: order.index(step)]
        for name in (
            ["fit.json"]
            if earlier == "fit"
            else [f"{earlier}-{share}.json" for share in range(plan.settings.tuning.jobs)]
        )
    ]


rule tuning_share:
    """A share of one phase. Each solver run goes into the store as it ends."""
    input:
        request=TUNING_REQUEST,
        earlier=lambda wildcards: tuning_found_before(wildcards.phase),
    output:
        plan.work / "tuning" / "{phase}-{share}.json",
    threads: solver_threads
    resources:
        mem_mb=for_tuning("mem_mb"),
        runtime=for_tuning("runtime"),
    message:
        "Tuning: {wildcards.phase}, share {wildcards.share}"
    shell:
        python(
            "tuning_share",
            "{input.request:q} {wildcards.phase} {wildcards.share} {output:q} {input.earlier:q}",
        )


rule tuning_fit:
    input:
        request=TUNING_REQUEST,
        earlier=tuning_found_before("fit"),
    output:
        model=plan.results / "tuning.model",
        found=plan.work / "tuning" / "fit.json",
    localrule: True
    message:
        "Writing {output.model}"
    shell:
        python(
            "tuning_fit", "{input.request:q} {output.model:q} {output.found:q} {input.earlier:q}"
        )


rule tuning_tables:
    input:
        request=TUNING_REQUEST,
        earlier=tuning_found_before("tables"),
    output:
        [plan.table(name) for name in SCHEMAS if name.startswith("tuning")],
    localrule: True
    message:
        "Gathering the tuning tables"
    shell:
        python("tuning_tables", "{input.request:q} {plan.results:q} {input.earlier:q}")


rule tuning:
    """A model that sets a solver's parameters for each formula, and how much it gains."""
    input:
        rules.tuning_tables.output,
        rules.tuning_fit.output.model,
    output:
        page=plan.results / "tuning.html",
    localrule: True
    message:
        "Writing {output.page}"
    shell:
        PAGE
