"""Split the time between solvers, for the least expected cost on a weighted set of formulas."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from satscope.arrays import Floats
from satscope.kernel import kernel
from satscope.studies.selection.schedules import Schedule

SLICES = 100
# What an unsolved formula costs, in cutoffs. PAR-10 adds 9, but the known formulas understate the
# chance that a new one stays unsolved.
PENALTY = 40
_MOVES = (1, 2, 4, 8, 16, 25, 33, 50, SLICES)
_NEVER_SURE = 1e-3
_WORTH_A_MOVE = 1e-4
_LOG_RANGE, _STEPS = 8, 256  # log times are clipped to the first, and rounded to 1 / the second

Singles = NDArray[np.float32]
Counts = NDArray[np.int64]
_Move = tuple[int, int, int, int]  # giver, taker, slices, and the taker's place in the order


class _Odds(NamedTuple):
    """A turn's prospects follow from its formula's log time less its own log length."""

    times: NDArray[np.uint16]  # by solver and formula, in steps
    shorter: NDArray[np.uint16]  # by number of slices: steps below the cutoff
    fails: Singles  # by the sum of those two: the chance of no answer
    lasts: Singles  # and the expected share of the turn that is used


def best_schedule(log_times: Floats, weights: Floats, spread: float) -> Schedule:
    """Steepest descent from the best solver: move slices to another turn while that helps.

    `log_times` are by formula and solver, in cutoffs. Each run is taken to need a log-normal
    multiple of its time, with a deviation of `spread`.
    """
    steps = (log_times.T.clip(-_LOG_RANGE, _LOG_RANGE) + _LOG_RANGE) * _STEPS
    odds = _Odds(steps.round().astype(np.uint16, order="C"), *_curves(spread))
    mass, slices = weights.astype(np.float32), np.zeros(len(steps), np.int64)
    order = [int(np.argmin((odds.lasts + PENALTY * odds.fails)[odds.times] @ weights))]
    slices[order] = SLICES
    while True:
        giver, taker, count, place = _best_move(odds, mass, np.array(order), slices)
        if not count:
            return [(solver, int(slices[solver]) / SLICES) for solver in order]
        slices[giver] -= count
        before, after = ([s for s in part if slices[s]] for part in (order[:place], order[place:]))
        order = list(dict.fromkeys([*before, taker, *after]))
        slices[taker] += count


@cache
def _curves(spread: float) -> tuple[NDArray[np.uint16], Singles, Singles]:
    shorter = np.rint(np.log(SLICES / np.arange(SLICES + 1).clip(1)) * _STEPS).astype(np.uint16)
    excess = np.arange(2 * _LOG_RANGE * _STEPS + shorter[0] + 1) / _STEPS - _LOG_RANGE
    fails = ndtr(excess / spread)
    lasts = fails + np.exp(excess + spread**2 / 2) * ndtr(-excess / spread - spread)
    return shorter, fails.clip(_NEVER_SURE).astype(np.float32), lasts.astype(np.float32)


@kernel
def _best_move(odds: _Odds, mass: Singles, order: Counts, slices: Counts) -> _Move:
    """It moves no slices if no move helps."""
    turns, rows = len(order), len(mass)
    reached, rest = np.empty((turns + 1, rows), np.float32), np.empty((turns + 1, rows), np.float32)
    fails, spent = np.empty(rows, np.float32), np.empty(rows, np.float32)
    so_far = _follow(odds, mass, order, slices, reached, rest)
    best, move = (so_far[-1] + PENALTY * reached[-1].sum()) * (1 - _WORTH_A_MOVE), (0, 0, 0, 0)
    for giver in order:
        for size in _MOVES:
            count = min(size, slices[giver])
            slices[giver] -= count
            so_far = _follow(odds, mass, order, slices, reached, rest)
            for taker in range(len(slices)):
                held = slices[taker] > 0
                _turn(odds, taker, slices[taker] + count, fails, spent)
                for place in range(turns + 1 - held):
                    if not held or order[place] == taker:
                        cost = _expected(reached[place], spent, fails, rest[place + held])
                        if so_far[place] + cost < best:
                            best, move = so_far[place] + cost, (giver, taker, count, place)
            slices[giver] += count
            if count == slices[giver]:
                break
    return move


@kernel
def _follow(
    odds: _Odds, mass: Singles, order: Counts, slices: Counts, reached: Singles, rest: Singles
) -> Floats:
    """The time spent before each turn and the end. Also fills in, by turn and formula, the mass
    that gets that far and its cost from there on."""
    so_far = np.zeros(len(reached))
    fails = np.empty((len(order), len(mass)), np.float32)
    for row in range(len(mass)):
        reached[0, row], rest[-1, row] = mass[row], PENALTY
    for place, solver in enumerate(order):
        _turn(odds, solver, slices[solver], fails[place], rest[place])
        spent = 0.0
        for row in range(len(mass)):
            reached[place + 1, row] = reached[place, row] * fails[place, row]
            spent += reached[place, row] * rest[place, row]
        so_far[place + 1] = so_far[place] + spent
    for place in range(len(order) - 1, -1, -1):
        for row in range(len(mass)):
            rest[place, row] += fails[place, row] * rest[place + 1, row]
    return so_far


@kernel
def _turn(odds: _Odds, solver: int, slices: int, fails: Singles, spent: Singles) -> None:
    """By formula: the chance that such a turn fails, and its expected time in cutoffs."""
    times, shorter, length = odds.times[solver], odds.shorter[slices], np.float32(slices / SLICES)
    for row in range(len(fails)):
        fails[row] = odds.fails[times[row] + shorter] if slices else np.float32(1)
        spent[row] = odds.lasts[times[row] + shorter] * length


@kernel
def _expected(mass: Singles, spent: Singles, fails: Singles, rest: Singles) -> float:
    """In four fixed lanes, which is as quick as reordering the sum and the same on any machine."""
    a = b = c = d = np.float32(0)
    whole = len(mass) - len(mass) % 4
    for at in range(0, whole, 4):
        a += mass[at] * (spent[at] + fails[at] * rest[at])
        b += mass[at + 1] * (spent[at + 1] + fails[at + 1] * rest[at + 1])
        c += mass[at + 2] * (spent[at + 2] + fails[at + 2] * rest[at + 2])
        d += mass[at + 3] * (spent[at + 3] + fails[at + 3] * rest[at + 3])
    for at in range(whole, len(mass)):
        a += mass[at] * (spent[at] + fails[at] * rest[at])
    return float(a + b + c + d)
