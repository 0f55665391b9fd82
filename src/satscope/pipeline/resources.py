"""The memory and time that a job asks of a cluster: a guess first, and the most by its third try.

A worker enforces `limits.memory_mb` itself. The most that its job asks for is that and `BASE_MB`,
so there it is the worker that stops a computation, and stores a memout, and not the cluster.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from satscope.errors import InputError
from satscope.pipeline.outcomes import read_outcomes
from satscope.pipeline.settings import Settings
from satscope.pipeline.shards import Source
from satscope.pipeline.stages import STAGES

BASE_MB = 1000  # the worker, and the two Snakemake processes of 230 MB that an executor adds
_CHILD_MB = 400  # the worker's child, before it has read a formula
_START_MINUTES = 10  # for starting up, and for compiling on a new kind of processor
_STEPS = 2  # from the guess to the most


@dataclass(frozen=True)
class Needs:
    """In Snakemake's terms. `on_failed` is `retry` while another attempt would be given more."""

    mem_mb: int
    runtime: int  # minutes
    on_failed: str = "record"


def sizes(sources: Sequence[Source], earlier_runs: int) -> dict[str, Any]:
    """What a manifest holds for `shard_needs`. `earlier_runs` left this shard to be retried."""
    return {"megabytes": [source.megabytes for source in sources], "earlier_runs": earlier_runs}


def shard_needs(settings: Settings, manifest: str, attempt: int) -> Needs:
    stage, megabytes, earlier_runs = _read(manifest)
    cost, step = STAGES[stage].cost(settings), earlier_runs + attempt - 1
    guess = _CHILD_MB + cost.memory_per_mb * max(megabytes)
    return Needs(
        BASE_MB + cost.solver_mb + _grown(guess, settings.limits.memory_mb, step),
        _minutes(settings, cost.margin * sum(map(cost.of, megabytes)) / 60, step),
        "retry" if step < _STEPS else "record",
    )


def study_needs(settings: Settings, tables: Sequence[str], threads: int, attempt: int) -> Needs:
    megabytes = sum(path.stat().st_size for path in map(Path, tables) if path.exists()) / 1e6
    guess = 1000 + 250 * threads + 50 * megabytes
    most = max(settings.limits.memory_mb, 2 * guess)  # a low limit is meant for the instances
    return Needs(
        BASE_MB + _grown(guess, most, attempt - 1),
        _minutes(settings, 50 + 2 * megabytes, attempt - 1),
    )


def tuning_needs(settings: Settings) -> Needs:
    """Nothing tells how long the runs will take. A job that is cut short resumes from the store."""
    most = max(
        settings.limits.memory_mb if settings.has_instances else 0, settings.tuning.memory_mb
    )
    return Needs(BASE_MB + most, settings.cluster.max_minutes)


def job_seconds(settings: Settings, stage: str) -> float:
    """How much work a cluster job should hold. A job must have room for one solver run."""
    cluster, limit = settings.cluster, settings.run_limits.cpu_seconds
    if stage == "runtimes" and limit >= 60 * cluster.max_minutes:
        raise InputError(
            f"cluster.max_minutes: a job of {cluster.max_minutes} minutes cannot finish a run of "
            f"{limit:g} s; raise it, or lower runtimes.cpu_seconds"
        )
    return 60 * min(cluster.job_minutes, cluster.max_minutes / 4)


def insist(output: Path) -> None:
    """Fail the job if the machine failed any of its work, as by killing a child for its memory."""
    for outcome in read_outcomes([output]):
        if any(result.status == "failed" for _, result in outcome.faults):
            raise InputError(f"{outcome.message}\nThe job's next attempt gets more memory.")


@cache
def _read(manifest: str) -> tuple[str, list[float], int]:
    job = json.loads(Path(manifest).read_bytes())
    return job["stage"], job["megabytes"], job["earlier_runs"]


def _minutes(settings: Settings, guess: float, step: int) -> int:
    return _grown(_START_MINUTES + guess, settings.cluster.max_minutes, step)


def _grown(guess: float, most: float, step: int) -> int:
    """Each step multiplies by the same factor, and none passes `most`."""
    share = min(step, _STEPS) / _STEPS
    return math.ceil(min(most, guess ** (1 - share) * most**share))
