"""What `auto` does before its schedule: a presolver, the features that pay, and a limit on them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from satscope.arrays import Floats
from satscope.studies.selection.scenario import Outcome, Scenario
from satscope.studies.selection.scoring import single_best, virtual_best

_FIRST_PRICE, _FURTHER_PRICE = 0.5, 0.02  # the share of the gap that a feature step may cost
_WORTH = 0.5  # features gain this share of what a formula's best solver gains over the mean one
_PATIENCE_SHARES = (0.5, 0.3, 0.2, 0.1)
_PRESOLVE_SHARES = (0.001, 0.003, 0.01, 0.03, 0.1)


@dataclass(frozen=True)
class Opening:
    steps: tuple[int, ...]
    presolver: tuple[int, float] | None
    patience: float

    @classmethod
    def learnt(cls, scenario: Scenario) -> "Opening":
        runs, best = scenario.runs, virtual_best(scenario.runs)
        gap = runs.of(single_best(runs)).par(10).mean() - best.par(10).mean()
        steps = _steps_that_pay(scenario, best, gap)
        presolver = _presolver(runs, best.delayed(scenario.seconds(steps)))
        return cls(steps, presolver, _patience(scenario, best, steps))


def _price(best: Outcome, delay: Floats) -> float:
    """The PAR-10 that a delay costs the virtual best, with its times blurred."""
    left = np.maximum(best.cutoff - delay, 1e-9)
    kept = ndtr(np.log(left / np.maximum(best.seconds, 1e-9)))
    return float(np.mean(best.solved * (delay * kept + 10 * best.cutoff * (1 - kept))))


def _steps_that_pay(scenario: Scenario, best: Outcome, gap: float) -> tuple[int, ...]:
    """Add the cheapest step while its price is a small part of what selection could gain.

    They are in that order, so stopping early loses the dearest.
    """

    def price(steps: tuple[int, ...]) -> float:
        return _price(best, scenario.seconds(steps))

    bought: tuple[int, ...] = ()
    while offers := [
        tuple(dict.fromkeys((*bought, *scenario.with_requirements([at]))))
        for at, step in enumerate(scenario.steps)
        if step.columns and at not in bought
    ]:
        cheapest = min(offers, key=price)
        if price(cheapest) - price(bought) >= gap * (_FURTHER_PRICE if bought else _FIRST_PRICE):
            break
        bought = cheapest
    return bought


def _patience(scenario: Scenario, best: Outcome, steps: tuple[int, ...]) -> float:
    """The seconds after which waiting on would cost more than the missing features are worth."""
    waits = np.cumsum(scenario.step_seconds[:, list(steps)], axis=1)[:, scenario.sources(steps)]
    worth = _WORTH * (scenario.runs.par(10).mean(axis=1) - best.par(10)) / max(1, waits.shape[1])
    delay = scenario.seconds(steps)

    def cost(seconds: float) -> float:
        missing = (waits > seconds).sum(axis=1)
        return _price(best, delay.clip(max=seconds)) + float(np.mean(worth * missing))

    return min((share * best.cutoff for share in _PATIENCE_SHARES), key=cost)


def _presolver(runs: Outcome, later: Outcome) -> tuple[int, float] | None:
    """A short run before the features, if it would save time even over the perfect `later`."""
    scores: dict[tuple[int, float] | None, float] = {None: later.par(10).mean()}
    for seconds in (share * runs.cutoff for share in _PRESOLVE_SHARES):
        waited = later.delayed(np.asarray(seconds)).par(10)[:, None]
        means = np.where(runs.solved & (runs.seconds <= seconds), runs.seconds, waited).mean(axis=0)
        scores[int(means.argmin()), seconds] = means.min()
    return min(scores, key=scores.__getitem__)
