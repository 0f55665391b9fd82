"""`auto`: buy the features that pay, find like formulas by a forest, and split the time."""

from typing import Self

import numpy as np
from scipy.special import log_ndtr, ndtr
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.tree import DecisionTreeRegressor

from satscope.arrays import Floats
from satscope.studies.likeness import Likeness, ranks
from satscope.studies.selection.policy import Policy
from satscope.studies.selection.scenario import Outcome, Scenario
from satscope.studies.selection.schedules import Decisions
from satscope.studies.selection.scoring import single_best, virtual_best

_FIRST_PRICE, _FURTHER_PRICE = 0.5, 0.02  # the share of the gap that a feature step may cost
_PRESOLVE_SHARES = (0.001, 0.003, 0.01, 0.03, 0.1)
_QUICK = 1 / 300  # times below this share of the cutoff are all alike
_POOLING = 0.15  # how far a run's time is drawn towards what the other solvers' times predict
_LEAF_ROWS = 2000  # a leaf's least size grows by one for each this many formulas


class Auto(BaseEstimator):  # type: ignore[misc]
    def __init__(self, trees: int = 200, seed: int = 0) -> None:
        self.trees = trees
        self.seed = seed

    def fit(self, scenario: Scenario) -> Self:
        self.steps_ = _steps_that_pay(scenario)
        self.columns_ = scenario.columns(self.steps_)
        self.presolver_ = _presolver(scenario, self.steps_)
        features = scenario.features[:, self.columns_]
        likeness = self._forest(features, scenario.runs) if self.columns_ else None
        self.policy_ = Policy(likeness, _pooled_log_times(scenario.runs))
        return self

    def decide(self, features: Floats) -> Decisions:
        schedules = self.policy_.schedules(features[:, self.columns_])
        return Decisions(schedules, self.steps_, self.presolver_)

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


def _steps_that_pay(scenario: Scenario) -> tuple[int, ...]:
    """Add the cheapest step while its price is a small part of what selection could gain."""
    runs, best = scenario.runs, virtual_best(scenario.runs)
    gap = runs.of(single_best(runs)).par(10).mean() - best.par(10).mean()

    def price(steps: tuple[int, ...]) -> float:
        """The PAR-10 that waiting for `steps` costs the virtual best, with its times blurred."""
        delay = scenario.step_seconds[:, list(steps)].sum(axis=1)
        left = np.maximum(runs.cutoff - delay, 1e-9)
        kept = ndtr(np.log(left / np.maximum(best.seconds, 1e-9)))
        return float(np.mean(best.solved * (delay * kept + 10 * runs.cutoff * (1 - kept))))

    bought: tuple[int, ...] = ()
    while offers := [
        scenario.with_requirements((*bought, at))
        for at, step in enumerate(scenario.steps)
        if step.columns and at not in bought
    ]:
        cheapest = min(offers, key=price)
        if price(cheapest) - price(bought) >= gap * (_FURTHER_PRICE if bought else _FIRST_PRICE):
            break
        bought = cheapest
    return bought


def _presolver(scenario: Scenario, steps: tuple[int, ...]) -> tuple[int, float] | None:
    """A short run before the features, if it would save even a perfect selector time."""
    runs = scenario.runs
    later = virtual_best(runs).delayed(scenario.step_seconds[:, list(steps)].sum(axis=1))
    scores: dict[tuple[int, float] | None, float] = {None: later.par(10).mean()}
    for seconds in (share * runs.cutoff for share in _PRESOLVE_SHARES):
        waited = later.delayed(np.asarray(seconds)).par(10)[:, None]
        means = np.where(runs.solved & (runs.seconds <= seconds), runs.seconds, waited).mean(axis=0)
        scores[int(means.argmin()), seconds] = means.min()
    return min(scores, key=scores.__getitem__)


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
