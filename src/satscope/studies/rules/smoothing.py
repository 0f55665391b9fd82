"""More rows for a rule to learn from, so that its thresholds do not hang on single examples.

Noisy copies of the rows are labelled by a smooth model of the same rows, and the rule imitates it.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.svm import SVC

from satscope.studies.feature_sets import LARGEST
from satscope.studies.rules.conditions import MAX_CODES, Bools, Columns

_COPIES, _MAX_ROWS, _FOLDS, _TREES, _CATEGORIES = 20, 12_000, 3, 60, 32


def smoothed(
    columns: Columns, labels: Bools, spread: float, seed: int
) -> tuple[Columns, Bools] | None:
    """The copies and their labels; None if no column is continuous or the rows are too few or many.

    The noise has the covariance of the rows within their classes, times `spread` squared.
    """
    copies = min(_COPIES, _MAX_ROWS // len(labels))
    continuous = [name for name, cells in columns.items() if _is_continuous(cells)]
    if not continuous or copies < 2 or min(labels.sum(), (~labels).sum()) < _FOLDS:
        return None
    rows = pd.DataFrame(columns)
    values = rows[continuous].clip(-LARGEST, LARGEST)
    residues = (values - values.groupby(labels).transform("mean")).fillna(0).to_numpy()
    one, other = np.random.default_rng(seed).integers(len(rows), size=(2, copies * len(rows)))
    noise = spread * (residues[one] - residues[other]) / np.sqrt(2)
    more = {name: cells.repeat(copies) for name, cells in columns.items()}
    for name, shifts in zip(continuous, noise.T, strict=True):
        more[name] += shifts
    known, unknown = _standardised(columns, columns), _standardised(more, columns)
    return more, _teacher(known, labels, seed).predict(unknown)


def _is_continuous(cells: NDArray[Any]) -> bool:
    return cells.dtype != object and pd.Series(cells).nunique() > MAX_CODES


def _standardised(columns: Columns, like: Columns) -> NDArray[np.float64]:
    """Numbers scaled as in `like`, with the mean where missing, and a column a common category."""
    parts = []
    for name, cells in columns.items():
        if cells.dtype == object:
            common = pd.Series(like[name]).value_counts().index[:_CATEGORIES]
            parts += [cells == value for value in common]
        else:
            reference = pd.Series(like[name].clip(-LARGEST, LARGEST))
            centred = cells.clip(-LARGEST, LARGEST) - reference.mean()
            parts.append(np.nan_to_num(centred / (reference.std(ddof=0) or 1)))
            parts += [np.isnan(cells)] * reference.hasnans
    return np.column_stack(parts).astype(np.float64)


def _teacher(values: NDArray[np.float64], labels: Bools, seed: int) -> Any:
    """The best of three models by cross-validation on these rows, fitted to all of them."""
    models = (
        ExtraTreesClassifier(_TREES, random_state=seed),
        SVC(),
        LogisticRegression(max_iter=1000),
    )
    best = max(models, key=lambda model: cross_val_score(model, values, labels, cv=_FOLDS).mean())
    return best.fit(values, labels)
