"""Gather the outcomes of a stage's shards into its table."""

import json
import platform
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from satscope.features.groups import columns_of, groups_of
from satscope.formula.files import printable
from satscope.pipeline.outcomes import read_outcomes
from satscope.tables.parquet import write_table
from satscope.tables.schema import SCHEMAS

_LIBRARIES = ("satscope", "snakemake", "numba", "numpy", "scipy", "scikit-learn", "python-sat")


def gather_features(request: Path, shards: Iterable[Path], table: Path) -> None:
    job = json.loads(request.read_bytes())
    groups = groups_of(job["settings"]["feature_sets"])
    outcomes = {outcome.instance: outcome for outcome in read_outcomes(shards)}
    rows = []
    for instance in job["instances"]:
        outcome = outcomes[instance["name"]]
        row = {
            "instance": outcome.instance,
            "family": instance["family"],
            "path": printable(instance["path"]),
            "status": outcome.status,
            "message": outcome.message and printable(outcome.message),
            **outcome.reading.values,
        }
        for group in groups:
            result = outcome.results.get(group.name, outcome.reading)
            row |= {f"{group.name}_status": result.status, **result.values}
        rows.append(row)
    statuses = {f"{group.name}_status": str for group in groups}
    versions = {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
    write_table(
        table,
        pd.DataFrame(rows),
        job["settings"],
        schema={**SCHEMAS["features"], **columns_of(groups), **statuses},
        about={"generated": job["generated"], "versions": versions},
    )


def gather_covers(request: Path, shards: Iterable[Path], table: Path) -> None:
    rows = [
        (outcome.instance, graph, radius, circles)
        for outcome in sorted(read_outcomes(shards), key=lambda outcome: outcome.instance)
        for result in outcome.results.values()
        for graph, curve in result.values.items()
        for radius, circles in enumerate(curve, 1)
    ]
    settings = json.loads(request.read_bytes())["settings"]
    write_table(table, pd.DataFrame(rows, columns=list(SCHEMAS["covers"])), settings)


GATHERERS = {"features": gather_features, "covers": gather_covers}
