from satscope.pipeline.stages import STAGES


rule shard:
    """One stage's work on a bucket of instances."""
    input:
        manifest=ancient(plan.work / "{stage}/{shard}.json"),
    output:
        plan.work / "{stage}/{shard}.jsonl",
    log:
        plan.work / "{stage}/{shard}.log",
    wildcard_constraints:
        stage="|".join(STAGES),
    message:
        "Computing {wildcards.stage}: shard {wildcards.shard}"
    shell:
        "{sys.executable:q} -m satscope.pipeline.worker {input.manifest:q} {output:q} 2> {log:q}"


for stage in STAGES:

    rule:
        name:
            stage
        input:
            unpack(planned(plan.gathering, stage)),
        output:
            table=plan.table(stage),
        localrule: True
        message:
            "Writing {output.table}"
        script:
            "../scripts/gather.py"
