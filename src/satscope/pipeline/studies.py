"""Run a study from tables to tables. Its results are stored too, keyed by its inputs' content."""

import hashlib
import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from satscope.atomic import replacing
from satscope.pipeline.settings import Settings
from satscope.studies.classification import classify_families, models_of
from satscope.studies.feature_sets import compared_sets
from satscope.studies.portfolio import evaluate_portfolio
from satscope.studies.rules.comparison import compare_methods
from satscope.studies.rules.structure import structure_rules
from satscope.tables.parquet import read_table, write_table
from satscope.tables.store import digest

Tables = Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Study:
    version: int  # raise it whenever its tables change
    inputs: tuple[str, ...]
    run: Callable[[Tables, Settings, int], Tables]  # the last argument is the number of threads


def _classification(tables: Tables, settings: Settings, threads: int) -> Tables:
    features, sets = compared_sets(tables["features"], tables["extra_features"])
    return classify_families(
        features,
        settings.classification,
        seed=settings.seed,
        threads=threads,
        models=models_of(sets),
    ).tables()


def _portfolio(tables: Tables, settings: Settings, threads: int) -> Tables:
    features, sets = compared_sets(tables["features"], tables["extra_features"])
    return evaluate_portfolio(
        features,
        tables["runtimes"],
        settings.portfolio,
        seed=settings.seed,
        threads=threads,
        feature_sets=sets,
    ).tables()


def _rules(tables: Tables, settings: Settings, threads: int) -> Tables:
    features, runtimes = tables["features"], tables["runtimes"]
    return structure_rules(features, runtimes, settings.rules, settings.seed).tables()


def _rules_methods(_: Tables, settings: Settings, threads: int) -> Tables:
    return {"rules_methods": compare_methods(settings.rules, settings.seed)}


STUDIES = {
    "classification": Study(2, ("features", "extra_features"), _classification),
    "portfolio": Study(2, ("features", "extra_features", "runtimes"), _portfolio),
    "rules": Study(1, ("features", "runtimes"), _rules),
    "rules_methods": Study(1, (), _rules_methods),
}


def run_study(request: Path, outputs: Sequence[Path], threads: int) -> None:
    """Copy the outputs from the store, after running the study if they are not there."""
    job, study = json.loads(request.read_bytes()), STUDIES[request.stem]
    inputs = {name: read_table(outputs[0].with_stem(name)).rows for name in study.inputs}
    key = digest([study.version, job["settings"], [_content(rows) for rows in inputs.values()]])
    stored = [Path(job["store"], request.stem, key, output.name) for output in outputs]
    if job["nonce"] or not all(map(_is_sound, stored)):
        tables = study.run(inputs, Settings.parse(job["settings"]), threads)
        for path in stored:
            write_table(path, tables[path.stem], job["settings"])
    for path, output in zip(stored, outputs, strict=True):
        with replacing(output) as scratch:
            shutil.copyfile(path, scratch)


def _content(rows: pd.DataFrame) -> str:
    """A digest that touching or moving the files leaves alone."""
    kept = rows.drop(columns=["path", "read_seconds"], errors="ignore")
    cells = pd.util.hash_pandas_object(kept, index=False).to_numpy().tobytes()
    return hashlib.sha256(cells + ",".join(kept.columns).encode()).hexdigest()


def _is_sound(table: Path) -> bool:
    try:
        read_table(table)
    except ValueError:
        return False
    return True
