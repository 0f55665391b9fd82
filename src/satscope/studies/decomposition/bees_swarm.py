"""Bees Swarm Optimization, for the clusters that are too large for DPLL."""

import numpy as np

from satscope.kernel import below, kernel, scramble
from satscope.studies.decomposition.cluster import WORST, Bits, Cluster

_SWARM_WORK = 1 << 24  # literal visits after which a cluster gets no further bee
_SWEEPS = 8  # of one bee's local search, at most


@kernel
def bees_swarm(
    cluster: Cluster, size: int, clauses: int, bees: int, rounds: int, seed: int
) -> None:
    """Leave in `cluster.false` the best solution found from a random reference.

    Each round deals the members out among the bees. A bee flips its own and searches locally, and
    the best solution of their dance is the next reference.
    """
    reference, bee, dance = np.empty((3, size), np.uint8)
    stream, best, work = scramble(seed) >> 1, WORST, 0
    for member in range(size):
        reference[member] = scramble(stream + member) & 1
    for _ in range(rounds):
        stream += size
        danced = WORST
        for number in range(bees):
            for member in range(size):
                own = below(scramble(stream + member), bees) == number
                bee[member] = reference[member] ^ own
            cost, sweeps = _descend(cluster, clauses, bee)
            work += sweeps * (size + cluster.starts[2 * size])
            for member in range(size):
                dance[member] = bee[member] if cost < danced else dance[member]
                cluster.false[member] = bee[member] if cost < best else cluster.false[member]
            danced, best = min(danced, cost), min(best, cost)
            if not best or work > _SWARM_WORK:
                return
        reference, dance = dance, reference


@kernel
def _descend(cluster: Cluster, count: int, false: Bits) -> tuple[int, int]:
    """Flip members while that lowers the cost. Returns the cost and the sweeps made."""
    starts, clauses, weights, trues, penalty, _ = cluster
    trues[:count] = 0
    cost = sweeps = 0
    for member in range(len(false)):
        true = 2 * member + false[member]
        cost += penalty[true ^ 1]
        for at in range(starts[true], starts[true + 1]):
            trues[clauses[at]] += 1
    for clause in range(count):
        cost += weights[clause] * (trues[clause] == 0)
    before = WORST
    while 0 < cost < before and sweeps < _SWEEPS:
        before, sweeps = cost, sweeps + 1
        for member in range(len(false)):
            true = 2 * member + false[member]
            change = penalty[true] - penalty[true ^ 1]
            for at in range(starts[true], starts[true + 1]):
                change += weights[clauses[at]] * (trues[clauses[at]] == 1)
            for at in range(starts[true ^ 1], starts[(true ^ 1) + 1]):
                change -= weights[clauses[at]] * (trues[clauses[at]] == 0)
            if change < 0:
                cost += change
                false[member] ^= 1
                for at in range(starts[true], starts[true + 1]):
                    trues[clauses[at]] -= 1
                for at in range(starts[true ^ 1], starts[(true ^ 1) + 1]):
                    trues[clauses[at]] += 1
    return cost, sweeps + 1
