"""The table of selectors, and their comparison under cross-validation with features paid for."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import Protocol, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from threadpoolctl import threadpool_limits

from satscope.arrays import Floats, Positions
from satscope.errors import InputError
from satscope.progress import tracked
from satscope.settings import unknown
from satscope.studies.intervals import percentile_interval, resampled_means
from satscope.studies.selection import baselines
from satscope.studies.selection.auto import Auto
from satscope.studies.selection.scenario import Outcome, Scenario
from satscope.studies.selection.schedules import Decisions, simulate
from satscope.studies.selection.scoring import score, single_best, virtual_best
from satscope.studies.selection.selectors import NearestNeighbours, Selector, SingleBest

_RESAMPLES = 2000


class Strategy(Protocol):
    """Learns from a scenario. To decide, it may look only at the features that it pays for."""

    def fit(self, scenario: Scenario) -> Self: ...

    def decide(self, features: Floats, step_seconds: Floats) -> Decisions: ...


class OnePick(BaseEstimator):  # type: ignore[misc]
    """Buys the scenario's default steps, and gives all the time to the solver that it picks."""

    def __init__(self, selector: Selector, penalty: float = 10) -> None:
        self.selector = selector
        self.penalty = penalty

    def fit(self, scenario: Scenario) -> Self:
        self.steps_ = scenario.default_steps
        self.columns_ = scenario.columns(self.steps_)
        learnable = self.columns_ and len(scenario.features) > 1 and len(scenario.solvers) > 1
        self.selector_ = (clone(self.selector) if learnable else SingleBest()).fit(
            scenario.features[:, self.columns_], scenario.runs.par(self.penalty)
        )
        return self

    def decide(self, features: Floats, step_seconds: Floats) -> Decisions:
        picks = self.selector_.predict(features[:, self.columns_])
        return Decisions([[(pick, 1.0)] for pick in picks], self.steps_)


SELECTORS: dict[str, Callable[[int], Strategy]] = {
    "nearest-neighbours": lambda _: OnePick(NearestNeighbours(), penalty=1),
    "ridge": lambda _: OnePick(baselines.RidgeRegression()),
    "pairwise-forests": lambda seed: OnePick(baselines.PairwiseForests(seed)),
    "hierarchical-clustering": lambda seed: OnePick(baselines.HierarchicalClustering(seed)),
    "forest": lambda seed: OnePick(baselines.RegressionForest(seed)),
    "auto": lambda seed: Auto(seed=seed),
}


def evaluate_selectors(
    scenario: Scenario,
    folds: Positions,
    names: Sequence[str] | None = None,
    *,
    seed: int = 0,
    threads: int = 1,
) -> pd.DataFrame:
    """A row for each selector, the single best and the virtual best.

    `folds` has a row for each repetition of the cross-validation; scores are means over those.
    """
    chosen = list(dict.fromkeys(name.lower() for name in names or SELECTORS))
    for name in sorted(set(chosen) - set(SELECTORS)):
        raise InputError(unknown("selector", name, SELECTORS))
    repetitions = np.atleast_2d(folds)
    if any(len(np.unique(repetition)) < 2 for repetition in repetitions):
        raise InputError("cross-validation needs at least two folds with a formula in each")
    outcomes = _held_out(scenario, repetitions, {n: SELECTORS[n](seed) for n in chosen}, threads)
    runs, best = scenario.runs, single_best(scenario.runs)
    for name, outcome in (("single best", runs.of(best)), ("virtual best", virtual_best(runs))):
        outcomes[name] = [outcome] * len(repetitions)
    rows = score(list(outcomes.values()), runs, _RESAMPLES, seed)
    rows.insert(0, "selector", list(outcomes))
    rows["solver"] = [scenario.solvers[best] if n == "single best" else None for n in outcomes]
    par10 = np.array([np.mean([o.par(10) for o in each], axis=0) for each in outcomes.values()])
    gains = par10[chosen.index("forest")] - par10 if "forest" in chosen else par10 * np.nan
    low, high = percentile_interval(resampled_means(gains, _RESAMPLES, seed))
    return rows.assign(
        gain_over_forest=gains.mean(axis=1), gain_over_forest_low=low, gain_over_forest_high=high
    )


def _held_out(
    scenario: Scenario, repetitions: Positions, strategies: dict[str, Strategy], threads: int
) -> dict[str, list[Outcome]]:
    size = len(scenario.groups)
    outcomes = {
        name: [
            Outcome(np.empty(size), np.empty(size, np.bool_), scenario.runs.cutoff)
            for _ in repetitions
        ]
        for name in strategies
    }
    splits = [
        (at, folds == fold) for at, folds in enumerate(repetitions) for fold in np.unique(folds)
    ]

    def hold_out(job: tuple[str, tuple[int, np.ndarray]]) -> None:
        name, (repetition, test) = job
        fitted, tested = clone(strategies[name]).fit(scenario.rows(~test)), scenario.rows(test)
        found, outcome = (
            simulate(tested, fitted.decide(tested.features, tested.step_seconds)),
            outcomes[name][repetition],
        )
        outcome.seconds[test], outcome.solved[test] = found.seconds, found.solved

    jobs = list(product(strategies, splits))
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        list(tracked(pool.map(hold_out, jobs), len(jobs), "Evaluating selectors"))
    return outcomes
