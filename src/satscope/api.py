"""The jobs of the command line as Python functions; `satscope` exports them."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from satscope.features import extract, structure
from satscope.features.groups import columns_of, groups_of
from satscope.features.settings import FeatureSettings
from satscope.features.subject import Subject, Values
from satscope.formula.cnf import Formula
from satscope.formula.dimacs import read_dimacs

if TYPE_CHECKING:
    import pandas as pd

    from satscope.solvers.runs import Run

FilePath = str | os.PathLike[str]


def extract_features(
    source: Formula | FilePath,
    feature_set: str = "structure",
    *,
    details: bool = False,
    **settings: Any,
) -> Values:
    """The features of one formula or file, by name; an undefined value is None.

    `details` adds the fits and the CPU costs. `settings` are those of `config.yaml`:

    >>> extract_features("a.cnf", seed=1, structure={"fit_radius": 8})["dim_vig"]
    """
    groups, checked = groups_of([feature_set]), FeatureSettings.parse(settings)
    formula = _formula(source)
    if details:
        extract.warm_up(groups, checked)
    values = extract.measure(formula, groups, checked)
    return {name: values[name] for name in columns_of(groups, details)}


def feature_table(
    paths: FilePath | Iterable[FilePath],
    feature_set: str = "structure",
    *,
    details: bool = False,
    threads: int = 1,
    **settings: Any,
) -> pd.DataFrame:
    """A row a file, as `satscope features` prints it. Folders are searched; no bad file raises."""
    import pandas as pd

    from satscope.tables.parquet import typed

    groups = groups_of([feature_set])
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    rows = extract.measure_files(listed, groups, FeatureSettings.parse(settings), threads)
    return typed(pd.DataFrame(rows), extract.file_columns(groups, details))


def cover_curves(source: Formula | FilePath, **settings: Any) -> dict[str, list[int]]:
    """N(1), N(2), ... under the keys `vig` and `cvig`."""
    checked = FeatureSettings.parse(settings)
    return structure.curves(Subject(_formula(source), checked))


def evolution_table(source: Formula | FilePath, **settings: Any) -> pd.DataFrame:
    """One formula's rows of the `evolution` table.

    >>> evolution_table("a.cnf", evolution={"checkpoints": [0, 1000], "clauses": "all"})
    """
    import pandas as pd

    from satscope.pipeline.settings import Settings
    from satscope.studies.evolution import measure_checkpoint
    from satscope.tables.parquet import typed
    from satscope.tables.schema import SCHEMAS

    checked, formula = Settings.parse(settings), _formula(source)
    alive_only = checked.evolution.clauses == "alive"
    rows = [
        {"checkpoint": conflicts, "added": added, **values}
        for conflicts in checked.evolution.checkpoints
        for added, values in measure_checkpoint(formula, conflicts, alive_only, checked).items()
    ]
    return typed(pd.DataFrame(rows), SCHEMAS["evolution"]).drop(columns="instance")


def run_solver(
    source: Formula | FilePath, solver: str = "kissat", *, seed: int = 0, **limits: float
) -> Run:
    """One checked run of a built-in solver, or of a command line that holds `{cnf}`.

    >>> run_solver("a.cnf", "cadical {cnf}", cpu_seconds=10, memory_mb=2000).status
    """
    from satscope.solvers import runs
    from satscope.solvers.settings import RunLimits

    chosen = runs.External.parse(solver) if "{cnf}" in solver else runs.find_builtin(solver)
    return runs.run_solver(_formula(source), chosen, RunLimits.parse(limits), seed)


def _formula(source: Formula | FilePath) -> Formula:
    return source if isinstance(source, Formula) else read_dimacs(source)
