"""Selectors in scikit-learn's style: `fit(features, times)`, and `predict` gives solver columns."""

from collections.abc import Iterator
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator

from satscope.arrays import Floats, Positions

_DISTANCES_AT_ONCE = 1 << 20
_ROUNDING = 1e-12


class Selector(Protocol):
    """`features` is NaN where unknown. `times` has a column a solver, and is already penalised."""

    def fit(self, features: Floats, times: Floats) -> Self: ...

    def predict(self, features: Floats) -> Positions: ...


class SingleBest(BaseEstimator):  # type: ignore[misc]
    """Always the solver with the lowest mean time in training."""

    def fit(self, features: Floats, times: Floats) -> Self:
        self.solver_ = times.mean(axis=0).argmin()
        return self

    def predict(self, features: Floats) -> Positions:
        return np.full(len(features), self.solver_)


class NearestNeighbours(BaseEstimator):  # type: ignore[misc]
    """The selector of "The Fractal Dimension of SAT Formulas".

    A solver's predicted time is the mean of its training times, weighted by 1/distance^`exponent`
    over standardised features. Rows as near as the last of the `neighbours` count too.
    """

    def __init__(self, exponent: float = 2, neighbours: int | None = None) -> None:
        self.exponent = exponent
        self.neighbours = neighbours

    def fit(self, features: Floats, times: Floats) -> Self:
        self.varying_ = np.fmax.reduce(features) > np.fmin.reduce(features)
        self.mean_ = np.nanmean(features[:, self.varying_], axis=0)
        self.deviation_ = np.nanstd(features[:, self.varying_], axis=0)
        self.points_ = self._standardised(features)
        self.times_ = times
        return self

    def predict_times(self, features: Floats) -> Floats:
        weights = self._weights(self._standardised(features))
        return np.concatenate([w @ self.times_ / w.sum(axis=1, keepdims=True) for w in weights])

    def predict(self, features: Floats) -> Positions:
        """Of the solvers that tie for the lowest prediction, the best in training."""
        times = self.predict_times(features)
        tied = times <= times.min(axis=1, keepdims=True) * (1 + _ROUNDING)
        return best_of_tied(tied, self.times_)

    def _standardised(self, features: Floats) -> Floats:
        """An unknown value becomes the training mean."""
        scores: Floats = (features[:, self.varying_] - self.mean_) / self.deviation_
        return np.nan_to_num(scores)

    def _weights(self, points: Floats) -> Iterator[Floats]:
        """Blocks of rows, scaled so that the nearest weighs 1: at distance 0 it takes all."""
        step = max(1, _DISTANCES_AT_ONCE // len(self.points_))
        for start in range(0, len(points), step):
            squares = cdist(points[start : start + step], self.points_, "sqeuclidean")
            nearest = squares.min(axis=1, keepdims=True)
            weights = np.divide(nearest, squares, out=np.ones_like(squares), where=squares > 0)
            weights **= self.exponent / 2
            if self.neighbours is not None and self.neighbours < len(self.points_):
                last = self.neighbours - 1
                weights[squares > np.partition(squares, last, axis=1)[:, [last]]] = 0
            yield weights


def best_of_tied(tied: NDArray[np.bool_], times: Floats) -> Positions:
    """For each row, the `tied` solver with the lowest mean of the training `times`."""
    return np.asarray(np.where(tied, times.mean(axis=0), np.inf).argmin(axis=1))
