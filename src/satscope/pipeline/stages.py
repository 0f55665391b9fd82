"""The stages that fan out over instances, and the results that each stores for an instance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from satscope.features import structure
from satscope.features.groups import groups_of
from satscope.features.settings import FeatureSettings
from satscope.features.subject import Subject, Values
from satscope.pipeline.decomposition import decomposition_cost, decomposition_tasks
from satscope.pipeline.runtimes import runtime_tasks
from satscope.pipeline.settings import Settings
from satscope.pipeline.shards import Cost
from satscope.pipeline.tasks import Task
from satscope.solvers import learnts
from satscope.studies import evolution


@dataclass(frozen=True)
class Stage:
    tasks: Callable[[Settings], list[Task]]
    settings: tuple[str, ...]  # what its table records
    cost: Callable[[Settings], Cost]  # a rough guess, for cutting shards
    own_rule: bool = False  # whether a rule file of its own gathers its tables
    spreads: bool = False  # whether threads speed up its work on a large formula


def _feature_tasks(settings: Settings) -> list[Task]:
    return [
        Task.computing(g.name, {"version": g.version, **settings.pick(g.settings)}, g.measure)
        for g in groups_of(settings.feature_sets)
    ]


def _cover_tasks(settings: Settings) -> list[Task]:
    method = settings.pick(["structure.max_clause_length", "structure.max_radius"])
    return [
        Task.computing("covers", {"version": structure.CURVES_VERSION, **method}, structure.curves)
    ]


def _evolution_tasks(settings: Settings) -> list[Task]:
    def checkpoint(conflicts: int, subject: Subject) -> dict[str, Values]:
        alive_only = settings.evolution.clauses == "alive"
        return evolution.measure_checkpoint(subject.formula, conflicts, alive_only, settings)

    used = [name for group in evolution.GROUPS for name in group.settings]
    method = settings.pick([*used, "evolution.clauses"]) | {
        "version": [
            evolution.VERSION,
            learnts.VERSION,
            *(group.version for group in evolution.GROUPS),
        ]
    }
    return [
        Task.computing(f"evolution/{n}", method | {"conflicts": n}, partial(checkpoint, n))
        for n in settings.evolution.checkpoints
    ]


def _feature_cost(settings: Settings) -> Cost:
    if set(settings.feature_sets) == {"structure"}:
        return Cost(0.004, 0.03)
    return Cost(0.2, 0.3, shard_seconds=20, memory_per_mb=20)


def _evolution_cost(settings: Settings) -> Cost:
    checkpoints = settings.evolution.checkpoints
    return Cost(sum(checkpoints) * 1e-5, 0.2 * len(checkpoints), shard_seconds=30, memory_per_mb=20)


def _runtime_cost(settings: Settings) -> Cost:
    runs, limits = settings.runtimes.runs, settings.run_limits
    worst = runs * limits.cpu_seconds
    return Cost(worst, 0.1 * runs, shard_seconds=120, margin=1.5, solver_mb=limits.memory_mb)


STAGES = {
    "features": Stage(
        _feature_tasks,
        ("instances", "feature_sets", *FeatureSettings.model_fields, "limits"),
        _feature_cost,
        spreads=True,
    ),
    "covers": Stage(
        _cover_tasks, ("structure", "limits"), lambda _: Cost(0.002, 0.03), spreads=True
    ),
    "evolution": Stage(
        _evolution_tasks,
        ("seed", "structure", "evolution", "limits"),
        _evolution_cost,
        spreads=True,
    ),
    "runtimes": Stage(runtime_tasks, ("instances", "runtimes"), _runtime_cost),
    "decomposition": Stage(
        decomposition_tasks,
        ("instances", "seed", "decomposition", "limits"),
        decomposition_cost,
        own_rule=True,
    ),
}
