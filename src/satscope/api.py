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


def _formula(source: Formula | FilePath) -> Formula:
    return source if isinstance(source, Formula) else read_dimacs(source)
