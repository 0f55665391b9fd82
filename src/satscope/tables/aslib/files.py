"""Each ARFF file of a scenario by itself: its keys, statuses and times."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from satscope.errors import InputError
from satscope.settings import unknown
from satscope.tables.aslib.arff import fault, numbers, read_arff

DESCRIPTION, README = "description.txt", "readme.txt"
RUNS, VALUES, COSTS = "algorithm_runs.arff", "feature_values.arff", "feature_costs.arff"
STATUSES, FOLDS, TRUTH = "feature_runstatus.arff", "cv.arff", "ground_truth.arff"
FILES = (DESCRIPTION, RUNS, VALUES, COSTS, STATUSES, FOLDS, TRUTH)

INSTANCE, REPETITION = "instance_id", "repetition"
RUN_STATUSES = ["ok", "timeout", "memout", "not_applicable", "crash", "other"]
STEP_STATUSES = ["ok", "timeout", "memout", "presolved", "crash", "unknown", "other"]


def read_rows(
    path: Path,
    keys: Sequence[str] = (INSTANCE, REPETITION),
    required: Sequence[str] = (),
    known: Iterable[str] = (),
) -> pd.DataFrame:
    """Rows by line number, no two with the same `keys`. Columns are spelt as they are here."""
    rows = read_arff(path, text=(INSTANCE, "algorithm"))
    spelling = {name.lower(): name for name in (*known, *required, *keys) if name not in rows}
    exact = {*known, *required, *keys}
    rows = rows.rename(columns=lambda n: n if n in exact else spelling.pop(n.lower(), n))
    if REPETITION in keys:
        rows[REPETITION] = numbers(path, rows[REPETITION]) if REPETITION in rows else 1.0
    if absent := [name for name in (*keys, *required) if name not in rows]:
        raise InputError(f"{path}: no attribute is named {' or '.join(absent)}")
    for key in keys:
        _refuse(path, rows[key].isna(), f"{key} is missing")
    _refuse(path, rows.duplicated(list(keys)), f"an earlier row has the same {', '.join(keys)}")
    return rows


def as_seconds(path: Path, cells: pd.Series) -> "pd.Series[float]":
    seconds = numbers(path, cells)
    _refuse(path, seconds < 0, f"{cells.name} is negative; write ? for a time that is unknown")
    return seconds.where(np.isfinite(seconds))


def as_statuses(path: Path, cells: pd.Series, known: Collection[str]) -> "pd.Series[str]":
    statuses = cells.astype("str").str.lower()
    for line, status in statuses[statuses.notna() & ~statuses.isin(known)].items():
        raise fault(path, line, unknown("status", status, known))
    return statuses


def as_feature(path: Path, cells: pd.Series) -> "pd.Series[float]":
    """A nominal value becomes its place in the attribute's list."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return cells.cat.codes.where(cells.notna()).astype(float)
    values = numbers(path, cells)
    return values.where(np.isfinite(values))


def _refuse(path: Path, wrong: "pd.Series[bool]", cause: str) -> None:
    if wrong.any():
        raise fault(path, wrong.idxmax(), cause)
