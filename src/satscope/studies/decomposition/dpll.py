"""DPLL as branch and bound, which finds an optimum even where a cluster has no model."""

import numpy as np

from satscope.kernel import kernel
from satscope.studies.decomposition.cluster import WORST, Cluster


@kernel
def dpll(cluster: Cluster, size: int) -> None:
    """Leave an optimum in `cluster.false`.

    A clause that is unit in the next member is charged to the value that would make it false,
    and the cheaper value goes first. `sizes` counts the literals that are not false.
    """
    starts, clauses, weights, sizes, penalty, false = cluster
    costs = np.zeros((size + 1, 2), np.int64)  # by depth and value, all earlier members included
    best, cost, depth = WORST, 0, 0
    trues = second = 0  # bit sets by depth: the member's value, and whether it is the second try
    while True:
        for sign in range(2):
            costs[depth, sign] = cost + penalty[2 * depth + sign]
            for at in range(starts[2 * depth + sign], starts[2 * depth + sign + 1]):
                costs[depth, sign] += weights[clauses[at]] * (sizes[clauses[at]] == 1)
        sign = int(costs[depth, 1] < costs[depth, 0])  # of the literal to make false
        second &= ~(1 << depth)
        if depth == size - 1 and costs[depth, sign] < best:
            best = costs[depth, sign]
            for member in range(depth):
                false[member] = 1 - (trues >> member & 1)
            false[depth] = 1 - sign
        while costs[depth, sign] >= best:
            while True:
                if not depth:
                    return
                depth -= 1
                sign = trues >> depth & 1
                for at in range(starts[2 * depth + sign], starts[2 * depth + sign + 1]):
                    sizes[clauses[at]] += 1
                if not second >> depth & 1:
                    break
            second, sign = second | 1 << depth, 1 - sign
        for at in range(starts[2 * depth + sign], starts[2 * depth + sign + 1]):
            sizes[clauses[at]] -= 1
        trues = trues & ~(1 << depth) | sign << depth
        cost, depth = costs[depth, sign], depth + 1
