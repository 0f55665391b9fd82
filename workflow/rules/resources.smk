import math

import psutil

from satscope.pipeline.resources import shard_needs, study_needs, tuning_needs
from satscope.pipeline.stages import STAGES


def on_cluster():
    """Of the executor that was asked for, a dry run keeps only whether it would use threads."""
    if workflow.dryrun:
        return workflow.execution_settings.use_threads
    return workflow.non_local_exec or workflow.remote_exec


def solver_threads(wildcards):
    """On this machine, claim enough of --cores that no two solvers share a physical core."""
    if on_cluster():
        return 1
    return math.ceil(workflow.cores / (psutil.cpu_count(logical=False) or workflow.cores))


def shard_threads(wildcards):
    """A stage with fewer shards than there are cores shares the cores out among them."""
    if wildcards.stage == "runtimes":
        return solver_threads(wildcards)
    if on_cluster() or not STAGES[wildcards.stage].spreads:
        return 1
    return max(1, workflow.cores // len(plan.shards.get(wildcards.stage, [None])))


def for_shard(name):
    """A resource of a shard's job. Off a cluster, `--resources mem_mb=N` makes use of it."""
    return lambda wildcards, input, attempt: getattr(
        shard_needs(plan.settings, str(input.manifest), attempt), name
    )


def on_failed(wildcards, input, attempt):
    return for_shard("on_failed")(wildcards, input, attempt) if on_cluster() else "record"


def for_study(name):
    return lambda wildcards, input, threads, attempt: getattr(
        study_needs(plan.settings, list(map(str, input)), threads, attempt), name
    )


def for_tuning(name):
    return getattr(tuning_needs(plan.settings), name)


def study_request(name, step, *arguments):
    """The file that `step` writes. A cluster job takes it as it was planned."""
    return plan.work / f"{name}.json" if workflow.remote_exec else planned(step, *arguments)
