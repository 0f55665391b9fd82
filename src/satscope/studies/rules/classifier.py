"""The rule learner as a scikit-learn classifier."""

import math
from dataclasses import replace
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from satscope.settings import unknown
from satscope.studies.rules.conditions import Bools, Columns
from satscope.studies.rules.dnf import Rule, learn_rule
from satscope.studies.rules.examples import categories, cells_of, numbers
from satscope.studies.rules.settings import DnfSettings
from satscope.studies.rules.smoothing import smoothed

_AS_GIVEN = {"dtype": None, "ensure_all_finite": False}


class DnfClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A short rule in disjunctive normal form, over numbers, categories and missing values.

    Each class but the last has a rule, learnt against the classes after it, and the first rule
    that holds decides. `positive` comes first, and the others follow from the rarest. The other
    parameters are those of `satscope learn dnf`, with defaults for noisy data.

    With a `penalty` and continuous columns, the rule is fitted to noisy copies of the rows, as a
    smooth model labels them, and so is never called optimal. `smoothing=0` turns that off.

    Fitting sets `rules_` (a `Rule` for each of those classes, in order), `default_class_`,
    `n_literals_` and `optimal_`.

    >>> model = DnfClassifier(terms=2).fit(X, y)
    >>> {name: rule.formula for name, rule in model.rules_.items()}
    """

    def __init__(
        self,
        terms: int | None = 4,
        *,
        penalty: float = 0.5,
        smoothing: float = 0.5,
        positive: Any = None,
        splits: int = 32,
        method: str = "bisection",
        encoding: str = "totalizer",
        kicks: int = 500,
        conflicts: int | None = 10_000,
        time_limit: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.terms = terms
        self.penalty = penalty
        self.smoothing = smoothing
        self.positive = positive
        self.splits = splits
        self.method = method
        self.encoding = encoding
        self.kicks = kicks
        self.conflicts = conflicts
        self.time_limit = time_limit
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        given = {name: getattr(self, name) for name in DnfSettings.model_fields if name != "seed"}
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        for name in ("penalty", "smoothing"):
            if not math.isfinite(check_scalar(getattr(self, name), name, Real, min_val=0)):
                raise ValueError(f"{name} must be finite")
        settings = DnfSettings.parse(given | {"seed": seed, "penalty": math.ceil(self.penalty)})
        _, y = validate_data(self, _unconverted(X), y, **_AS_GIVEN)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        classes = self.classes_.tolist()
        if self.positive is not None and self.positive not in classes:
            raise ValueError(unknown("class", str(self.positive), map(str, classes)))
        counts = np.bincount(y)
        *ruled, last = sorted(
            range(len(classes)), key=lambda at: (classes[at] != self.positive, counts[at], -at)
        )
        columns = {name: cells_of(column) for name, column in self._series(X).items()}
        self._categorical = {name for name, cells in columns.items() if cells.dtype == object}
        self.rules_: dict[Any, Rule] = {}
        for at in ruled:
            self.rules_[classes[at]] = self._learn(columns, y == at, settings)
            columns, y = {name: cells[y != at] for name, cells in columns.items()}, y[y != at]
        self.default_class_ = classes[last]
        self.n_literals_ = sum(rule.literals for rule in self.rules_.values())
        self.optimal_ = all(rule.optimal for rule in self.rules_.values())
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        rows = len(validate_data(self, _unconverted(X), reset=False, **_AS_GIVEN))
        columns = {
            name: categories(column) if name in self._categorical else numbers(column)
            for name, column in self._series(X).items()
        }
        predicted = np.full(rows, self.default_class_, self.classes_.dtype)
        for name, rule in reversed(self.rules_.items()):
            predicted[rule.holds(columns)] = name
        return predicted

    def _learn(self, columns: Columns, labels: Bools, settings: DnfSettings) -> Rule:
        wanted = self.smoothing and self.penalty
        if not (wanted and (more := smoothed(columns, labels, self.smoothing, settings.seed))):
            return learn_rule(columns, labels, settings)
        penalty = math.ceil(self.penalty * len(more[1]) / len(labels))
        rule = learn_rule(*more, settings.model_copy(update={"penalty": penalty}))
        correct = int((rule.holds(columns) == labels).sum())
        return replace(rule, correct=correct, rows=len(labels), proved=0)

    def _series(self, X: Any) -> "dict[str, pd.Series[Any]]":
        frame = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asarray(_unconverted(X)))
        names = getattr(self, "feature_names_in_", [f"x{at}" for at in range(frame.shape[1])])
        return {name: frame.iloc[:, at] for at, name in enumerate(names)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


def _unconverted(X: Any) -> Any:
    """Mixed columns as objects, since NumPy would turn their numbers into text, or fail."""
    if isinstance(X, pd.DataFrame):
        return X.astype(object)
    return np.array(X, object) if isinstance(X, list | tuple) else X
