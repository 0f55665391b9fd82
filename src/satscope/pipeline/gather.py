"""Gather the outcomes of a stage's shards into its table."""

import json
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from satscope.atomic import write_text
from satscope.features.groups import columns_of, groups_of
from satscope.formula.files import printable
from satscope.pipeline.decomposition import decomposition_rows
from satscope.pipeline.outcomes import Outcome, read_outcomes
from satscope.pipeline.runtimes import runtime_notes, runtime_rows
from satscope.pipeline.settings import Settings
from satscope.studies.evolution import ADDED
from satscope.tables.parquet import read_table, typed, write_table
from satscope.tables.published import read_published
from satscope.tables.schema import SCHEMAS

Job = dict[str, Any]
_LIBRARIES = ("satscope", "snakemake", "numba", "numpy", "scipy", "scikit-learn", "python-sat")


def _features(job: Job, outcomes: list[Outcome], table: Path) -> None:
    groups = groups_of(job["settings"]["feature_sets"])
    rows = []
    for instance, outcome in zip(job["instances"], outcomes, strict=True):
        row = {
            "instance": outcome.instance,
            "family": instance["family"],
            "path": printable(instance["path"]),
            "status": outcome.status,
            "message": outcome.message and printable(outcome.message),
            **outcome.values,
        }
        for group in groups:
            row[f"{group.name}_status"] = outcome.results.get(group.name, outcome.reading).status
        rows.append(row)
    versions = {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
    write_table(
        table,
        pd.DataFrame(rows),
        job["settings"],
        schema={**SCHEMAS["features"], **columns_of(groups)},
        about={
            "generated": job["generated"],
            "versions": versions,
            "unfinished": job.get("unfinished"),
        },
    )


def _covers(job: Job, outcomes: list[Outcome], table: Path) -> None:
    rows = [
        (outcome.instance, graph, radius, circles)
        for outcome in outcomes
        for result in outcome.results.values()
        for graph, curve in result.values.items()
        for radius, circles in enumerate(curve, 1)
    ]
    write_table(table, pd.DataFrame(rows, columns=list(SCHEMAS["covers"])), job["settings"])


def _evolution(job: Job, outcomes: list[Outcome], table: Path) -> None:
    rows = [
        {"instance": outcome.instance, "checkpoint": int(task.partition("/")[2]), "added": added}
        | {"status": result.status, "message": result.message, **result.values.get(added, {})}
        for outcome in outcomes
        for task, result in outcome.results.items()
        for added in ADDED
    ]
    write_table(table, pd.DataFrame(rows), job["settings"])


def _runtimes(job: Job, outcomes: list[Outcome], table: Path) -> None:
    expected = {instance["name"]: instance["expected"] for instance in job["instances"]}
    limits = Settings.parse(job["settings"]).run_limits
    rows = list(runtime_rows(outcomes, expected, limits))
    job["settings"]["runtimes"] |= limits.model_dump()
    hashes = {outcome.instance: outcome.reading.values.get("gbd_hash") for outcome in outcomes}
    write_table(table, pd.DataFrame(rows), job["settings"], about={"formulas": hashes})
    table.with_stem("unmatched").unlink(missing_ok=True)  # left by a run on published runtimes
    write_text(Path(job["notes"]), "\n".join(runtime_notes(rows)))


def _decomposition(job: Job, outcomes: list[Outcome], table: Path) -> None:
    from satscope.studies.decomposition.comparisons import compare  # SciPy is slow to load

    families = {instance["name"]: instance["family"] for instance in job["instances"]}
    found = decomposition_rows(outcomes, families)
    tables = {name: typed(pd.DataFrame(rows), SCHEMAS[name]) for name, rows in found.items()}
    tables["decomposition_comparisons"] = compare(tables, job["settings"]["seed"])
    for name, rows in tables.items():
        write_table(
            table.with_stem(name), rows, job["settings"], about={"generated": job["generated"]}
        )


_TABLES = {
    "features": _features,
    "covers": _covers,
    "evolution": _evolution,
    "runtimes": _runtimes,
    "decomposition": _decomposition,
}


def write_stage(stage: str, job: Job, outcomes: list[Outcome], table: Path) -> None:
    _TABLES[stage](job, outcomes, table)


def gather(request: Path, table: Path) -> None:
    job = json.loads(request.read_bytes())
    outcomes = sorted(read_outcomes(map(Path, job["shards"])), key=lambda outcome: outcome.instance)
    write_stage(request.stem, job, outcomes, table)


def gather_published(request: Path, features: Path, runtimes: Path, unmatched: Path) -> None:
    job = json.loads(request.read_bytes())
    file, instances = Path(job["settings"]["runtimes.published"]), read_table(features).rows
    published = read_published(file, instances, job["settings"]["runtimes.cutoff"])
    hashes = instances.set_index("instance")["gbd_hash"].dropna().to_dict()
    about = {"published": file.name, "formulas": hashes}
    write_table(runtimes, published.runtimes, job["settings"], about=about)
    write_table(unmatched, published.unmatched, job["settings"])
    matched = published.runtimes["instance"].nunique()
    note = f"runtimes: {file.name} has {matched:,} of the {len(instances):,} instances"
    if len(published.unmatched):
        note += f"; {unmatched} lists what found no match"
    write_text(Path(job["notes"]), note)
