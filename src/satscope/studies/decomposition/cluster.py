"""A cluster's sub-problem, which DPLL or Bees Swarm Optimization solves."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from satscope.arrays import Integers
from satscope.csr import Indices
from satscope.formula.simplify import Index
from satscope.kernel import kernel
from satscope.studies.decomposition.propagation import Rest

Bits = NDArray[np.uint8]

WORST = 1 << 62  # above every cost
_FALSE_WEIGHT = 1 << 30  # of a clause that a cluster makes false


class Cluster(NamedTuple):
    """A weighted MaxSAT problem, in which member i has the literals 2i and 2i + 1."""

    starts: Indices  # by literal: its range of `clauses`
    clauses: Indices  # those with two members or more
    weights: Integers
    sizes: Indices
    penalty: Integers  # by literal: what making it false costs in the clauses with one member
    false: Bits  # by member: the best solution

    @staticmethod
    def room_for(index: Index) -> "Cluster":
        """Arrays that can hold any cluster of a formula."""
        return Cluster(
            np.zeros(2 * index.variables + 1, np.uint32),
            np.empty(len(index.clauses.items), np.uint32),
            np.empty(len(index.clauses), np.int64),
            np.empty(len(index.clauses), np.uint32),
            np.empty(2 * index.variables, np.int64),
            np.empty(index.variables, np.uint8),
        )


@kernel
def project(rest: Rest, members: Indices, inside: Indices, names: Indices, cluster: Cluster) -> int:
    """Cut the members' live clauses down to the members; return how many keep two or more.

    Each open literal outside halves a clause's weight, so a solution's cost is the expected
    number of false clauses if the other variables were drawn at random. `inside` stays 0.
    """
    bounds, occurrences, free = rest.occurrence_starts, rest.occurrences, rest.free
    starts, local, weights, sizes, penalty, _ = cluster
    for variable in members:
        for at in range(bounds[2 * variable], bounds[2 * variable + 2]):
            inside[occurrences[at]] += free[occurrences[at]] > 0
    clauses = entries = 0
    for literal in range(2 * len(members)):
        code = 2 * members[literal >> 1] + (literal & 1)
        penalty[literal] = 0
        for at in range(bounds[code], bounds[code + 1]):
            clause = occurrences[at]
            if not free[clause]:
                continue
            size = np.int64(inside[clause])
            if size:
                inside[clause] = 0
                weight = _FALSE_WEIGHT >> min(free[clause] - size, 30)
                if size == 1:
                    penalty[literal] += weight
                    continue
                names[clause] = clauses
                weights[clauses], sizes[clauses] = weight, size
                clauses += 1
            local[entries] = names[clause]
            entries += 1
        starts[literal + 1] = entries
        if literal & 1:
            unavoidable = min(penalty[literal], penalty[literal - 1])
            penalty[literal] -= unavoidable
            penalty[literal - 1] -= unavoidable
    return clauses
