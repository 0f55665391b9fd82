"""The selection study as a job: from a scenario's folder, or a run's, to its tables."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from satscope.atomic import write_text
from satscope.errors import InputError
from satscope.settings import unknown
from satscope.studies.selection.aslib import aslib_of, folds_of, scenario_of
from satscope.studies.selection.evaluation import SELECTORS, evaluate_selectors
from satscope.tables.aslib import Aslib, read_aslib, summarise_holes
from satscope.tables.aslib.files import DESCRIPTION, FILES
from satscope.tables.parquet import Table, read_table, typed, write_table
from satscope.tables.schema import SCHEMAS
from satscope.tables.store import Result, Store, digest

_TABLES = ("features", "runtimes")


def read_scenario(folder: Path, seed: int) -> Aslib:
    """An ASlib scenario, or a results folder as one."""
    if (folder / "tables").is_dir() and not (folder / DESCRIPTION).exists():
        return read_results(folder, seed)
    return read_aslib(folder)


def read_run(results: Path) -> tuple[Table, Table]:
    """The features and the runtimes. One target can be run alone, so they may not agree."""
    if (results / DESCRIPTION).exists() and not (results / "tables").is_dir():
        raise InputError(f"{results} is an ASlib scenario; give the results folder of a run")
    paths = [results / "tables" / f"{name}.parquet" for name in _TABLES]
    for path in paths:
        if not path.is_file():
            raise InputError(f"{path}: no such file; run the targets features and runtimes first")
    features, runtimes = map(read_table, paths)
    solved = runtimes.about.get("formulas", {})
    for name, measured in features.rows[["instance", "gbd_hash"]].dropna().to_numpy():
        if solved.get(name) not in (None, measured):
            raise InputError(
                f"{results}: the features and the runtimes of {name} are of different formulas; "
                "run the targets features and runtimes again"
            )
    return features, runtimes


def read_results(results: Path, seed: int) -> Aslib:
    features, runtimes = read_run(results)
    return aslib_of(features.rows, runtimes.rows, results.resolve().name, seed)


def selection_table(
    aslib: Aslib, selectors: Sequence[str] | None, seed: int, threads: int
) -> pd.DataFrame:
    scenario, folds = scenario_of(aslib), folds_of(aslib, seed)
    rows = evaluate_selectors(scenario, folds, selectors, seed=seed, threads=threads)
    return typed(rows, SCHEMAS["selection"])


def checked_files(scenario: Path | None, selectors: Sequence[str]) -> list[Path]:
    """The files that the study will read. Refuses wrong settings before any job has run."""
    for name in selectors:
        if name.lower() not in SELECTORS:
            raise InputError(f"selection.selectors: {unknown('selector', name, SELECTORS)}")
    if scenario and not (scenario / DESCRIPTION).is_file():
        raise InputError(f"selection.scenario: there is no file at {scenario / DESCRIPTION}")
    return [scenario / file for file in FILES] if scenario else []


def run_selection(request: Path, threads: int, scores: Path, holes: Path) -> None:
    """A run that is too small to select from gets no rows, and the reason."""
    job = json.loads(request.read_bytes())
    settings, store = job["settings"], Store(Path(job["store"]))
    seed, given = settings["seed"], settings["selection.scenario"]
    try:
        aslib = read_aslib(Path(given)) if given else read_results(scores.parents[1], seed)
    except InputError as error:
        if given:
            raise
        for path in (scores, holes):
            write_table(path, pd.DataFrame(), settings, about={"obstacle": str(error)})
        write_text(Path(job["notes"]), f"{error}\n")
        return
    selectors = settings["selection.selectors"]
    key = digest([job["code"], seed, selectors, _content(aslib)])
    if job["nonce"] or not (result := store.get("selection", key)):
        rows = selection_table(aslib, selectors, seed, threads)
        result = Result("ok", values={"rows": rows.to_dict("records")})
        store.put("selection", key, result)
    write_table(scores, pd.DataFrame(result.values["rows"]), settings, about=_about(aslib, seed))
    write_table(holes, aslib.holes, settings)
    write_text(Path(job["notes"]), "".join(f"{line}\n" for line in summarise_holes(aslib.holes)))


def _content(aslib: Aslib) -> list[object]:
    frames = [frame for frame in vars(aslib).values() if isinstance(frame, pd.DataFrame)]
    return [repr(aslib.description), *(zlib.crc32(frame.to_csv().encode()) for frame in frames)]


def _about(aslib: Aslib, seed: int) -> dict[str, object]:
    scenario, folds = scenario_of(aslib), folds_of(aslib, seed)
    return {
        "scenario": aslib.description.name,
        "solvers": len(scenario.solvers),
        "features": len(scenario.feature_names),
        "default_steps": [scenario.steps[step].name for step in scenario.default_steps],
        "default_seconds": float(scenario.costs.mean()),
        "folds": int(folds.max()) + 1,
        "repetitions": len(folds),
    }
