"""Race the grid's settings on a group of formulas, with far fewer runs than the grid has."""

import math
from collections.abc import Callable, Sequence
from operator import ne
from statistics import median

import numpy as np

from satscope.arrays import Floats
from satscope.studies.tuning.settings import TuningSettings
from satscope.studies.tuning.solver import Attempt
from satscope.studies.tuning.space import Setting, Space
from satscope.studies.tuning.surface import Surface, prior
from satscope.tables.schema import ANSWERS

Run = Callable[[str, Setting, int, int], Attempt]  # by instance, setting, seed and budget

_DROPPED = 2  # deviations behind the leader
_BEYOND_THE_CAP = 1.4  # what a capped run is taken to cost, over its cap
_LEAST_CAP = 100
_CAUTION = 0.5  # deviations
_A_CHANGE = 0.02  # what leaving one default must gain, in log conflicts


def log_cost(attempt: Attempt) -> float:
    return math.log1p(attempt.conflicts * (1 if attempt.status in ANSWERS else _BEYOND_THE_CAP))


def race(instances: Sequence[str], run: Run, settings: TuningSettings) -> Surface:
    """Trials go from the easiest to the hardest, and ever fewer settings take part.

    The default runs on each. Any other run is capped at a multiple of the median so far, over
    its trial and the default's other runs on that formula.
    """
    grid, covariance = settings.space.grid, prior(settings.space)
    defaults = {
        (name, seed): run(name, grid[0], seed, settings.conflicts)
        for name in instances
        for seed in range(settings.seeds)
    }
    hardness = {n: sum(defaults[n, s].conflicts for s in range(settings.seeds)) for n in instances}
    trials: list[dict[int, float]] = []
    progress = (np.arange(len(defaults)) + 0.5) / len(defaults)
    weights = 0.2 + 1.6 * progress  # a model is used on harder formulas than it is trained on
    for number, (name, seed) in enumerate(sorted(defaults, key=lambda key: hardness[key[0]])):
        share = settings.race_share * (1.5 - progress[number])
        attempts = {0: defaults[name, seed]}
        for place in _entrants(
            Surface.fitted(covariance, trials, weights), round(share * len(grid))
        ):
            others = (defaults[name, other] for other in range(settings.seeds) if other != seed)
            usual = median(attempt.conflicts for attempt in (*attempts.values(), *others))
            cap = min(settings.conflicts, max(_LEAST_CAP, int(settings.cap * usual)))
            attempts[place] = run(name, grid[place], seed, cap)
        trials.append({place: log_cost(attempt) for place, attempt in attempts.items()})
    return Surface.fitted(covariance, trials, weights)


def cautious_costs(surface: Surface, space: Space) -> Floats:
    """Each setting's log conflicts less the default's, raised for uncertainty and for changes."""
    excess, deviation = surface.against(0)
    changes = np.array([sum(map(ne, setting, space.default)) for setting in space.grid])
    return np.asarray(excess + _CAUTION * deviation + _A_CHANGE * changes).round(9)


def _entrants(surface: Surface, count: int) -> list[int]:
    """The leader, then those with the best hope of beating it. Hopeless ones have dropped out."""
    leader = int(np.argmin(surface.mean.round(9)))
    behind, deviation = surface.against(leader)
    alive = behind <= _DROPPED * deviation
    chosen = dict.fromkeys([0, leader])
    while len(chosen) < max(3, count):
        alive[list(chosen)] = False
        if not alive.any():
            break
        hope = np.where(alive, behind - _DROPPED * surface.against(leader)[1], np.inf)
        place = int(np.argmin(hope.round(9)))
        chosen[place], surface = None, surface.expecting(place)
    return list(chosen)[1:]
