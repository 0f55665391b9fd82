"""Published selectors that name one solver: `fit(features, times)`, and `predict` gives columns."""

from itertools import combinations
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures, StandardScaler

from satscope.arrays import Floats, Positions
from satscope.studies.selection.cost_trees import CostForest, binned
from satscope.studies.selection.selectors import best_of_tied

_QUADRATIC_FEATURES = 8


def _imputer() -> Any:
    return SimpleImputer(strategy="median", keep_empty_features=True)


def _log_times(times: Floats) -> Floats:
    return np.log10(np.maximum(times, max(times.max(), 1e-9) * 1e-6))


class RegressionForest(BaseEstimator):  # type: ignore[misc]
    """scikit-learn's random forest as it comes, on the times of all the solvers at once."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, features: Floats, times: Floats) -> Self:
        forest = RandomForestRegressor(random_state=self.seed)
        self.model_ = make_pipeline(_imputer(), forest).fit(features, times)
        return self

    def predict(self, features: Floats) -> Positions:
        return np.asarray(self.model_.predict(features).argmin(axis=1))


class RidgeRegression(BaseEstimator):  # type: ignore[misc]
    """SATzilla 2007: ridge regression of each solver's log time, on features and products."""

    def fit(self, features: Floats, times: Floats) -> Self:
        squash = FunctionTransformer(np.arcsinh)
        self.scaler_ = make_pipeline(_imputer(), squash, StandardScaler()).fit(features)
        values, logs = self._scaled(features), _log_times(times)
        centred = logs - logs.mean(axis=0)
        self.strongest_ = np.argsort(-np.abs(values.T @ centred), axis=0)[:_QUADRATIC_FEATURES].T
        self.models_ = [
            RidgeCV(np.logspace(-1, 4, 11)).fit(_expanded(values, strongest), target)
            for strongest, target in zip(self.strongest_, logs.T, strict=True)
        ]
        return self

    def predict(self, features: Floats) -> Positions:
        values = self._scaled(features)
        models = zip(self.models_, self.strongest_, strict=True)
        return np.asarray(np.argmin([m.predict(_expanded(values, s)) for m, s in models], axis=0))

    def _scaled(self, features: Floats) -> Floats:
        return np.asarray(self.scaler_.transform(features).clip(-5, 5))


def _expanded(values: Floats, strongest: Positions) -> Floats:
    products = PolynomialFeatures((2, 2), include_bias=False).fit_transform(values[:, strongest])
    return np.hstack((values, products))


class _Lazy(BaseEstimator):  # type: ignore[misc]
    """Keeps its training data, since its trees grow only towards the formulas asked about."""

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, features: Floats, times: Floats) -> Self:
        self.features_, self.times_ = features, times
        self.bins_ = binned(features, features)
        return self


class PairwiseForests(_Lazy):
    """SATzilla 2012: a forest for each two solvers votes; formulas weigh the time at stake."""

    def predict(self, features: Floats) -> Positions:
        forest = CostForest(99, int(np.log2(features.shape[1])) + 1, min_rows=1, gini=True)
        new, solvers = binned(self.features_, features), self.times_.shape[1]
        votes = np.zeros((len(features), solvers))
        for a, b in combinations(range(solvers), 2):
            lead = self.times_[:, b] - self.times_[:, a]
            stakes = np.column_stack((lead, -lead)).clip(0)[lead != 0]
            known = self.bins_.compress(lead != 0, axis=1)
            shares = forest.leaf_means(known, stakes, new, (self.seed * solvers + a) * solvers + b)
            votes[:, [a, b]] += shares > shares[:, ::-1]
        tied = votes == votes.max(axis=1, keepdims=True)
        return best_of_tied(tied, self.times_)


class HierarchicalClustering(_Lazy):
    """Cost-sensitive hierarchical clustering (Malitsky, Sabharwal, Samulowitz and Sellmann).

    Clusters split so that each half agrees on a solver. The pick is the best over a formula's
    clusters in many such hierarchies.
    """

    def predict(self, features: Floats) -> Positions:
        forest = CostForest(200, int(2 * np.sqrt(features.shape[1])), min_rows=10, gini=False)
        regrets = self.times_ - self.times_.min(axis=1, keepdims=True)
        new = binned(self.features_, features)
        return np.asarray(forest.leaf_means(self.bins_, regrets, new, self.seed).argmin(axis=1))
