from satscope.pipeline.stages import STAGES


rule kernels:
    """Compile the kernels once, before the jobs fan out."""
    output:
        touch(plan.kernels_marker),
    localrule: True
    params:
        settings=plan.settings.model_dump(mode="json"),
    message:
        "Preparing the kernels"
    script:
        "../scripts/kernels.py"


rule shard:
    """One stage's work on a bucket of instances."""
    input:
        manifest=ancient(plan.work / "{stage}/{shard}.json"),
        kernels=ancient(rules.kernels.output[0]),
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
