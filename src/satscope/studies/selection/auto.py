"""`auto`: buy the features that pay, find like formulas by a forest, and split the time."""

from typing import Self

import numpy as np
from scipy.special import log_ndtr
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.tree import DecisionTreeRegressor

from satscope.arrays import Floats
from satscope.studies.likeness import Likeness, ranks
from satscope.studies.selection.opening import Opening
from satscope.studies.selection.policy import Policy
from satscope.studies.selection.scenario import Outcome, Scenario
from satscope.studies.selection.schedules import Decisions

_QUICK = 1 / 300  # times below this share of the cutoff are all alike
_POOLING = 0.15  # how far a run's time is drawn towards what the other solvers' times predict
_LEAF_ROWS = 2000  # a leaf's least size grows by one for each this many formulas


class Auto(BaseEstimator):  # type: ignore[misc]
    def __init__(self, trees: int = 200, seed: int = 0) -> None:
        self.trees = trees
        self.seed = seed

    def fit(self, scenario: Scenario) -> Self:
        self.opening_ = Opening.learnt(scenario)
        self.cutoff_, self.sources_ = scenario.runs.cutoff, scenario.sources(self.opening_.steps)
        self.columns_ = scenario.columns(self.opening_.steps)
        features = scenario.features[:, self.columns_]
        likeness = self._forest(features, scenario.runs) if self.columns_ else None
        self.policy_ = Policy(likeness, _pooled_log_times(scenario.runs))
        return self

    def decide(self, features: Floats, step_seconds: Floats) -> Decisions:
        opening = self.opening_
        ends = np.cumsum(step_seconds[:, list(opening.steps)], axis=1)
        ready = ends[:, self.sources_] <= opening.patience
        used = ends.max(axis=1, initial=0).clip(max=opening.patience)
        used += opening.presolver[1] if opening.presolver else 0
        known = np.where(ready, features[:, self.columns_], np.nan)
        schedules = self.policy_.schedules(known, ready, 1 - used / self.cutoff_)
        return Decisions(schedules, **vars(opening))

    def _forest(self, features: Floats, runs: Outcome) -> Likeness:
        """Randomised trees that split by how solvers differ, in log time or in PAR-10 by turns."""
        scores = runs.par(10) / runs.cutoff
        logs = np.log(np.maximum(scores, 0.01))
        targets = [t - c * t.mean(axis=1, keepdims=True) for t, c in ((logs, 0.8), (scores, 0.5))]
        values = np.ascontiguousarray(ranks(features, features))
        options = {"splitter": "random", "max_features": 0.3}
        leaf = 1 + len(values) // _LEAF_ROWS
        with config_context(skip_parameter_validation=True):
            trees = [
                DecisionTreeRegressor(min_samples_leaf=leaf, random_state=seed, **options).fit(
                    values, targets[number % 2], check_input=False
                )
                for number, seed in enumerate(
                    np.random.default_rng(self.seed).integers(2**31, size=self.trees)
                )
            ]
        return Likeness.grown(features, trees)


def _pooled_log_times(runs: Outcome) -> Floats:
    """Log times in cutoffs, with luck taken out and a guess at each censored one.

    The solvers' log times are taken as jointly normal. A timeout becomes its expected time given
    the other solvers' and the cutoff, by expectation-maximisation.
    """
    solvable = runs.solved.any(axis=1)
    result = np.full(runs.seconds.shape, np.inf)
    solved = runs.solved[solvable]
    logs = np.where(solved, np.log(np.maximum(runs.seconds[solvable] / runs.cutoff, _QUICK)), 1.0)
    if not len(logs):
        return result
    expected = logs
    for _ in range(8):
        centred = logs - logs.mean(axis=0)
        covariance = centred.T @ centred / len(logs)
        precision = np.linalg.inv(covariance + np.diag(0.1 * covariance.diagonal() + 0.01))
        expected = logs - centred @ precision / precision.diagonal()
        spread = np.sqrt(np.mean((logs - expected) ** 2, axis=0) + 0.1)
        z = expected / spread
        beyond = expected + spread * np.exp(-z * z / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
        logs = np.where(solved, logs, beyond.clip(0, 4))
    result[solvable] = _POOLING * expected + (1 - _POOLING) * logs
    return result
