from satscope.tables.schema import SCHEMAS

LANDSCAPE_REQUEST = study_request(
    "landscape", plan.request, "landscape", "seed", "survey", "landscape"
)


rule landscape_share:
    """A share of the experiments' formulas. Each result goes into the store as it is found."""
    input:
        request=LANDSCAPE_REQUEST,
    output:
        temp(plan.work / "landscape" / "{share}.json"),
    resources:
        mem_mb=for_study("mem_mb"),
        runtime=for_study("runtime"),
    message:
        "Exploring solution spaces, share {wildcards.share}"
    shell:
        python("landscape_share", "{input.request:q} {wildcards.share} {output:q}")


rule landscape_tables:
    input:
        request=LANDSCAPE_REQUEST,
        shares=[
            plan.work / "landscape" / f"{share}.json"
            for share in range(plan.settings.landscape.jobs)
        ],
    output:
        [plan.table(name) for name in SCHEMAS if name.startswith("landscape")],
    localrule: True
    message:
        "Gathering the solution-space tables"
    shell:
        python("landscape_tables", "{input.request:q} {plan.results:q} {input.shares:q}")


rule landscape:
    """The clusters of the solutions of random 3-SAT, and the bias of samplers."""
    input:
        rules.landscape_tables.output,
    output:
        page=plan.results / "landscape.html",
    localrule: True
    message:
        "Writing {output.page}"
    shell:
        PAGE
