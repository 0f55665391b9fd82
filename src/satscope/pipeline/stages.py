"""The stages that fan out over instances, and the results that each stores for an instance."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from satscope.features import structure
from satscope.features.groups import groups_of
from satscope.features.subject import Subject
from satscope.pipeline.settings import Settings


@dataclass(frozen=True)
class Task:
    """One stored result an instance. `method` holds all that affects it besides the formula."""

    name: str
    method: dict[str, Any]
    run: Callable[[Subject], dict[str, Any]]


@dataclass(frozen=True)
class Stage:
    tasks: Callable[[Settings], list[Task]]
    settings: tuple[str, ...]  # what its table records
    seconds_per_mb: float  # a rough cost, for cutting shards


def _feature_tasks(settings: Settings) -> list[Task]:
    return [
        Task(group.name, {"version": group.version, **settings.pick(group.settings)}, group.measure)
        for group in groups_of(settings.feature_sets)
    ]


def _cover_tasks(settings: Settings) -> list[Task]:
    method = settings.pick(["structure.max_clause_length", "structure.max_radius"])
    return [Task("covers", {"version": 1, **method}, structure.curves)]


STAGES = {
    "features": Stage(
        _feature_tasks, ("instances", "seed", "feature_sets", "structure", "limits"), 0.03
    ),
    "covers": Stage(_cover_tasks, ("structure", "limits"), 0.03),
}
