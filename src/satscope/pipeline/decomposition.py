"""The decomposition stage: its tasks for an instance, and their results as rows of its tables."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import pysat

from satscope.formula.cnf import Formula
from satscope.formula.files import printable
from satscope.pipeline.outcomes import Outcome
from satscope.pipeline.settings import Settings
from satscope.pipeline.shards import Cost
from satscope.pipeline.tasks import Task
from satscope.solvers import asat
from satscope.studies.decomposition import experiments
from satscope.studies.decomposition.distribution import distribution
from satscope.studies.decomposition.experiments import METHODS, PHASES, VARIANTS, Rows
from satscope.studies.decomposition.solving import VERSION


def decomposition_tasks(settings: Settings) -> list[Task]:
    section, seed = settings.decomposition, settings.seed
    loop = {"seed": seed, "loop": section.loop().model_dump()}
    greedy = {"seed": seed, "sweeps": section.greedy_sweeps}
    tasks = [
        _task("distribution", {}, lambda formula: [distribution(formula)]),
        _task(
            "methods",
            loop | greedy | {"asat": asat.VERSION},
            partial(experiments.methods, settings=section, seed=seed),
        ),
    ]
    radii = {"euclidean": section.euclidean_radii, "hamming": section.hamming_radii}
    for name, radius in [*((n, r) for n in radii for r in radii[n]), ("louvain", None)]:
        loops = [section.loop(neighbourhood=name, radius=radius, **v) for v in VARIANTS.values()]
        method = {"seed": seed, "loops": [each.model_dump() for each in loops]}
        measure = partial(experiments.variants, loops=loops, seed=seed)
        tasks.append(_task(f"radii/{name}/{radius or ''}", method, measure))
    for phases in PHASES:
        start = {"decomposition": loop, "greedy": greedy}.get(phases)
        method = {"conflicts": section.conflicts, "pysat": pysat.__version__, "start": start}
        measure = partial(experiments.completion, phases=phases, settings=section, seed=seed)
        tasks.append(_task(f"cdcl/{phases}", method, measure))
    return tasks


def _task(name: str, method: dict[str, Any], measure: Callable[[Formula], Rows]) -> Task:
    return Task.computing(
        f"decomposition/{name}",
        {"version": VERSION, "task": name, **method},
        lambda subject: {"rows": measure(subject.formula)},
    )


def decomposition_cost(settings: Settings) -> Cost:
    conflicts = len(PHASES) * settings.decomposition.conflicts
    return Cost(0.05 + conflicts * 1e-5, 1.0, shard_seconds=15, memory_per_mb=20)


def decomposition_rows(outcomes: list[Outcome], families: Mapping[str, str]) -> dict[str, Rows]:
    """By table. A task that failed has its rows too, with its status and no values."""
    names = ("", "_radii", "_cdcl", "_instances", "_cells")
    tables: dict[str, Rows] = {f"decomposition{name}": [] for name in names}
    seen = set()
    for outcome in outcomes:
        read, instance = outcome.reading.values, {"instance": outcome.instance}
        identity = read.get("gbd_hash"), read.get("variables")
        summary: dict[str, Any] = instance | read | {"family": families[outcome.instance]}
        summary["counted"] = outcome.reading.status == "ok" and identity not in seen
        seen.add(identity)
        for task, result in outcome.results.items():
            _, kind, *details = task.split("/")
            if kind == "distribution":
                summary |= result.values.get("rows", [{}])[0]
                tables["decomposition_cells"] += _cells(outcome.instance, summary.pop("cells", []))
                continue
            table, keys = _keys(kind, details)
            failed = [{"status": result.status, "message": result.message}] * len(keys)
            for key, row in zip(keys, result.values.get("rows", failed), strict=True):
                tables[table].append(instance | key | row)
        ending = {"status": outcome.status, "message": printable(outcome.message or "") or None}
        tables["decomposition_instances"].append(summary | ending)
    return tables


def _keys(kind: str, details: list[str]) -> tuple[str, Rows]:
    """The table that a task fills, and what tells its rows apart."""
    if kind == "methods":
        return "decomposition", [{"method": method} for method in METHODS]
    if kind == "cdcl":
        return "decomposition_cdcl", [{"phases": details[0]}]
    place = {"neighbourhood": details[0], "radius": int(details[1]) if details[1] else None}
    return "decomposition_radii", [place | {"variant": variant} for variant in VARIANTS]


def _cells(instance: str, cells: list[list[int]]) -> Iterator[dict[str, Any]]:
    for row, band in enumerate(cells):
        for column, literals in enumerate(band):
            if literals:
                place = {"side": len(cells), "clause_band": row, "variable_band": column}
                yield {"instance": instance, **place, "literals": literals}
