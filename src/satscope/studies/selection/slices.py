"""Split the time between solvers so as to solve the most of a weighted set of known formulas."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from satscope.arrays import Floats
from satscope.kernel import kernel
from satscope.studies.selection.schedules import Schedule

SLICES = 100
_MOVES = (1, 2, 4, 8, 16, 25, 33, 50, SLICES)
_NEVER_SURE = 1e-3
_WORTH_A_MOVE = 1e-4

Chances = NDArray[np.float32]


def failure_chances(log_times: Floats, spread: float) -> Chances:
    """By solver, number of slices and formula: the chance that a formula like it stays unsolved.

    `log_times` are in units of the cutoff. A like formula takes a log-normal multiple of them.
    """
    chances = np.ones((log_times.shape[1], SLICES + 1, len(log_times)), np.float32)
    for slices in range(1, SLICES + 1):
        chances[:, slices] = ndtr((log_times.T - np.log(slices / SLICES)) / spread)
    return np.maximum(chances, np.float32(_NEVER_SURE), out=chances)


def best_schedule(chances: Chances, weights: Floats) -> Schedule:
    """The chosen solvers, first those that solve the most for the time that they take."""
    mass, slices = weights.astype(np.float32), np.zeros(len(chances), np.int64)
    slices[np.argmin(chances[:, SLICES] @ mass)] = SLICES
    _improve(chances, mass, slices, np.empty((2, len(mass)), np.float32))

    def payoff(solver: int) -> float:
        unsolved = chances[solver, : slices[solver] + 1] @ mass
        return float((unsolved[0] - unsolved[-1]) / (unsolved[1:].sum() + unsolved[0] / 2))

    chosen = sorted(np.flatnonzero(slices).tolist(), key=payoff, reverse=True)
    return [(solver, int(slices[solver]) / SLICES) for solver in chosen]


@kernel
def _improve(chances: Chances, mass: Chances, slices: NDArray[np.int64], scratch: Chances) -> None:
    """Steepest descent: move some slices from one solver to another while that helps."""
    unsolved, without = scratch[0], scratch[1]
    while True:
        for row in range(len(mass)):
            unsolved[row] = mass[row]
        for solver in range(len(slices)):
            for row in range(len(mass) if slices[solver] else 0):
                unsolved[row] *= chances[solver, slices[solver], row]
        best, move = unsolved.sum() * (1 - _WORTH_A_MOVE) - _WORTH_A_MOVE / 10, (0, 0, 0)
        for giver in range(len(slices)):
            for size in _MOVES:
                count = min(size, slices[giver])
                if not count:
                    break
                before, after = chances[giver, slices[giver]], chances[giver, slices[giver] - count]
                for row in range(len(mass)):
                    without[row] = unsolved[row] / before[row] * after[row]
                for taker in range(len(slices)):
                    if taker != giver:
                        held = slices[taker]
                        left = _scaled_sum(
                            without, chances[taker, held + count], chances[taker, held]
                        )
                        if left < best:
                            best, move = left, (giver, taker, count)
                if count == slices[giver]:
                    break
        if not move[2]:
            return
        slices[move[0]] -= move[2]
        slices[move[1]] += move[2]


@kernel
def _scaled_sum(values: Chances, times: Chances, over: Chances) -> float:
    """In four fixed lanes, which is as quick as reordering the sum and the same on any machine."""
    a = b = c = d = np.float32(0)
    whole = len(values) - len(values) % 4
    for at in range(0, whole, 4):
        a += values[at] * times[at] / over[at]
        b += values[at + 1] * times[at + 1] / over[at + 1]
        c += values[at + 2] * times[at + 2] / over[at + 2]
        d += values[at + 3] * times[at + 3] / over[at + 3]
    for at in range(whole, len(values)):
        a += values[at] * times[at] / over[at]
    return float(a + b + c + d)
