from satscope.tables.schema import decomposition as decomposition_schema


rule decomposition_tables:
    input:
        unpack(planned(lambda: plan.gathering("decomposition", on_cluster()))),
    output:
        [plan.table(name) for name in decomposition_schema.TABLES],
    localrule: True
    message:
        "Gathering the decomposition tables"
    shell:
        python("gather", "{input.request:q} {output[0]:q}")


rule decomposition:
    """Solving by density-based decomposition, beside local search and plain CDCL."""
    input:
        rules.decomposition_tables.output,
    output:
        page=plan.results / "decomposition.html",
    localrule: True
    message:
        "Writing {output.page}"
    shell:
        PAGE
