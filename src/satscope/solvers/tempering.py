"""Parallel tempering, or MCMCMC (Geyer 1991), with the number of unsatisfied clauses as energy.

Replicas make heat-bath sweeps, and neighbours on the ladder of temperatures trade places. The
ladder adapts only before sampling starts, so the chain that is sampled keeps its equilibrium.
"""

import numpy as np
from numpy.typing import NDArray

from satscope.formula.simplify import Index, IndexArrays
from satscope.kernel import kernel, scramble

REPLICAS, COLDEST = 15, 0.1
_ROUNDS, _ROUND_SWEEPS = 20, 200  # of adaptation
_GAP = 2  # sweeps between two samples
_PATIENCE = 50  # tries for each sample

Values = NDArray[np.bool_]


class Tempering:
    """Replicas from random starts, on a ladder that has been driven towards swap rates of 1/2."""

    def __init__(self, index: Index, seed: int = 0) -> None:
        self.index, self._random = index, np.random.default_rng(seed)
        self._replicas = self._random.random((REPLICAS, index.variables)) < 0.5
        gaps = np.full(REPLICAS - 1, 0.25)
        for _ in range(_ROUNDS):
            self.temperatures = COLDEST * np.exp(np.cumsum([0, *gaps]))
            self.swap_rates = self._run(0, _ROUND_SWEEPS)[1] / _ROUND_SWEEPS
            gaps = np.minimum(gaps * np.exp(self.swap_rates - 0.5), 2)

    def sample(self, count: int) -> Values:
        """Solutions that the coldest replica holds; fewer than `count` if it seldom holds one."""
        return self._run(count, _PATIENCE * _GAP * count)[0]

    def _run(self, count: int, sweeps: int) -> tuple[Values, NDArray[np.int64]]:
        samples = np.empty((count, self.index.variables), np.bool_)
        swaps, seed = np.zeros(REPLICAS - 1, np.int64), int(self._random.integers(2**62))
        betas = 1 / self.temperatures
        found = _temper(self.index.arrays, self._replicas, betas, sweeps, seed, samples, swaps)
        return samples[:found], swaps


def first_flips(index: Index, solution: Values, sweeps: int, seed: int) -> NDArray[np.int64]:
    """The sweep, from 1, in which a walk at T = 0 first flips each variable; 0 for never."""
    flipped = np.zeros(index.variables, np.int64)
    _first_flips(index.arrays, solution.copy(), sweeps, seed, flipped)
    return flipped


@kernel
def _count(index: IndexArrays, values: Values, true_counts: NDArray[np.int32]) -> int:
    """Fill in each clause's number of true literals, and return the energy."""
    starts, codes = index[:2]
    energy = 0
    for clause in range(len(true_counts)):
        true_counts[clause] = 0
        for at in range(starts[clause], starts[clause + 1]):
            true_counts[clause] += values[codes[at] >> 1] != codes[at] & 1
        energy += true_counts[clause] == 0
    return energy


@kernel
def _sweep(
    index: IndexArrays, values: Values, true_counts: NDArray[np.int32], beta: float, stream: int
) -> int:
    """Offer each variable a flip, and return the change of energy. Uses a counter a variable."""
    starts, occurrences = index[2:]
    total = 0
    for variable in range(len(values)):
        gaining = np.int64(2 * variable + values[variable])
        losing, change = gaining ^ 1, 0
        for at in range(starts[losing], starts[losing + 1]):
            change += true_counts[occurrences[at]] == 1
        for at in range(starts[gaining], starts[gaining + 1]):
            change -= true_counts[occurrences[at]] == 0
        odds = np.exp(beta * change) if change else 1.0
        if scramble(stream + variable) * (1 + odds) < 2.0**63:
            values[variable] = not values[variable]
            total += change
            for at in range(starts[losing], starts[losing + 1]):
                true_counts[occurrences[at]] -= 1
            for at in range(starts[gaining], starts[gaining + 1]):
                true_counts[occurrences[at]] += 1
    return total


@kernel
def _temper(
    index: IndexArrays,
    replicas: Values,
    betas: NDArray[np.float64],
    sweeps: int,
    seed: int,
    samples: Values,
    swaps: NDArray[np.int64],
) -> int:
    """Returns the samples taken. `replicas` are in the order of `betas`, before and after."""
    rungs, variables = replicas.shape
    true_counts = np.empty((rungs, len(index[0]) - 1), np.int32)
    energies, order = np.empty(rungs, np.int64), np.arange(rungs)
    for replica in range(rungs):
        energies[replica] = _count(index, replicas[replica], true_counts[replica])
    stream, found = scramble(seed) >> 1, 0
    for sweep in range(sweeps):
        for rung in range(rungs):
            one = order[rung]
            energies[one] += _sweep(index, replicas[one], true_counts[one], betas[rung], stream)
            stream += variables
        for rung in range(rungs - 1):
            cold, hot = order[rung], order[rung + 1]
            gain = (betas[rung] - betas[rung + 1]) * (energies[cold] - energies[hot])
            if scramble(stream) < 2.0**63 * np.exp(gain):
                order[rung], order[rung + 1] = hot, cold
                swaps[rung] += 1
            stream += 1
        if len(samples) and sweep % _GAP == 0 and energies[order[0]] == 0:
            for variable in range(variables):
                samples[found, variable] = replicas[order[0], variable]
            found += 1
            if found == len(samples):
                break
    before = replicas.copy()
    for rung in range(rungs):
        for variable in range(variables):
            replicas[rung, variable] = before[order[rung], variable]
    return found


@kernel
def _first_flips(
    index: IndexArrays, values: Values, sweeps: int, seed: int, flipped: NDArray[np.int64]
) -> None:
    start, true_counts = values.copy(), np.empty(len(index[0]) - 1, np.int32)
    _count(index, values, true_counts)
    for sweep in range(1, sweeps + 1):
        _sweep(index, values, true_counts, np.inf, (scramble(seed) >> 1) + sweep * len(values))
        for variable in range(len(values)):
            if not flipped[variable] and values[variable] != start[variable]:
                flipped[variable] = sweep
