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
    # Features come first, since a report on an unfinished run starts from them.
    priority: lambda wildcards: int(wildcards.stage == "features")
    threads: shard_threads
    resources:
        mem_mb=for_shard("mem_mb"),
        runtime=for_shard("runtime"),
        on_failed=on_failed,
    message:
        "Computing {wildcards.stage}: shard {wildcards.shard}"
    shell:
        python("shard", "{input.manifest:q} {output:q} {threads} {resources.on_failed} 2> {log:q}")


for stage in (name for name in plan.stages if not STAGES[name].own_rule):

    rule:
        name:
            stage
        input:
            unpack(planned(lambda stage: plan.gathering(stage, on_cluster()), stage)),
        output:
            table=plan.table(stage),
        localrule: True
        message:
            "Writing {output.table}"
        shell:
            python("gather", "{input.request:q} {output:q}")
