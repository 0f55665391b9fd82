import math

import psutil

from satscope.pipeline.stages import STAGES


def solver_threads():
    """On this machine, claim enough of --cores that no two solvers share a physical core."""
    if not workflow.local_exec:
        return 1
    return math.ceil(workflow.cores / (psutil.cpu_count(logical=False) or workflow.cores))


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
    threads: lambda wildcards: solver_threads() if wildcards.stage == "runtimes" else 1
    message:
        "Computing {wildcards.stage}: shard {wildcards.shard}"
    shell:
        python("shard", "{input.manifest:q} {output:q} 2> {log:q}")


for stage in plan.stages:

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
        shell:
            python("gather", "{input.request:q} {output:q}")
