"""The size of a cluster: counted by flooding it, or estimated by Monte Carlo integration."""

import numpy as np
from numpy.typing import NDArray

from satscope.formula.simplify import Index, IndexArrays
from satscope.kernel import kernel, scramble
from satscope.solvers.walkers import FAIR, Solutions, Walkers

_CHANCES = range(1, FAIR + 1)
INTEGRATION_SWEEPS = 2 * len(
    _CHANCES
)  # for each of `sweeps`: a level settles, and is then measured


def integrate(
    index: Index, origins: Solutions, words: int, sweeps: int, seed: int
) -> tuple[NDArray[np.float64], Solutions]:
    """ln(size) of each origin's cluster, and where its 64 * `words` walkers end, in order.

    Under the weight exp(-beta * d), for the distance d from the origin, ln(size) is the integral
    of the mean of d over beta. With p = 1/(1 + exp(beta)) it is that of d/(p (1 - p)) from 0 to
    1/2, which is smooth. Walkers that lag behind equilibrium make the estimate too low.
    """
    anchors = np.repeat(origins, 64 * words, axis=0)
    walkers, means = Walkers(index, anchors), []
    for chance in _CHANCES:
        _, settled = walkers.sweep([chance] * 2, sweeps, seed + chance, anchors)
        means.append(settled[: len(origins) * words].reshape(-1, words).mean(axis=1))
    p = np.array(_CHANCES)[:, None] / (2 * FAIR)
    heights = np.vstack((free_variables(index, origins), means / (p * (1 - p))))
    simpson = np.array([1, *[4, 2] * (FAIR // 2 - 1), 4, 1]) / (3 * 2 * FAIR)
    return simpson @ heights, walkers.solutions


def free_variables(index: Index, solutions: Solutions) -> NDArray[np.int64]:
    """How many single flips lead from each solution to another."""
    free = np.empty(index.variables, np.bool_)
    return np.array([_mark_free(index.arrays, solution, free) for solution in solutions])


def flood(index: Index, origin: NDArray[np.bool_], limit: int) -> Solutions | None:
    """Every solution of the origin's cluster, or None if it has more than `limit`."""
    members = np.empty((limit, index.variables), np.bool_)
    members[0] = origin
    count = _flood(index.arrays, members)
    return members[:count].copy() if count else None


@kernel
def _mark_free(
    index: IndexArrays,
    solution: NDArray[np.bool_],
    free: NDArray[np.bool_],
) -> int:
    starts, codes = index[:2]
    free[:] = True
    for clause in range(len(starts) - 1):
        true = holder = 0
        for at in range(starts[clause], starts[clause + 1]):
            holds = solution[codes[at] >> 1] != codes[at] & 1
            true += holds
            holder += holds * (codes[at] >> 1)
        if true == 1:
            free[holder] = False
    return int(free.sum())


@kernel
def _flood(index: IndexArrays, members: Solutions) -> int:
    """Breadth first. A solution is known by a 63-bit hash of how it differs from the first."""
    hashes, free = np.zeros(len(members), np.int64), np.empty(members.shape[1], np.bool_)
    seen = {hashes[0]}
    count, done = 1, 0
    while done < count:
        _mark_free(index, members[done], free)
        for variable in range(len(free)):
            key = hashes[done] ^ scramble(variable)
            if free[variable] and key not in seen:
                if count == len(members):
                    return 0
                seen.add(key)
                hashes[count] = key
                for at in range(len(free)):
                    members[count, at] = members[done, at] != (at == variable)
                count += 1
        done += 1
    return count
