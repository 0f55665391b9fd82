"""The clustering-resolution loop of Hireche and Drias.

Take the most frequent variable, grow its cluster, solve that, propagate, and repeat. Nothing is
undone, so clauses may end up false. Variables count from 0 here.
"""

import heapq
from typing import NamedTuple

import numpy as np

from satscope.arrays import Integers
from satscope.csr import Indices, grouped
from satscope.formula.simplify import Assignment, Index
from satscope.kernel import kernel, scramble
from satscope.studies.decomposition.bees_swarm import bees_swarm
from satscope.studies.decomposition.cluster import Bits, Cluster, project
from satscope.studies.decomposition.dpll import dpll
from satscope.studies.decomposition.propagation import ACTIVE, LINKS, Rest, assign, begin, propagate
from satscope.studies.decomposition.regions import local_density, neighbours
from satscope.studies.decomposition.settings import LoopSettings
from satscope.tables.schema.decomposition import COUNTERS

# The places of `COUNTERS`.
_CLUSTERS, _DPLL, _BSO, _LARGEST, _CLUSTERED, _NOISE, _SIMPLIFIED, _PROPAGATED = range(8)
_HAMMING, _EUCLIDEAN, _LOUVAIN = range(3)
_VARIABLE_BITS = 28


class _Options(NamedTuple):
    neighbourhood: int
    radius: int
    density: float
    simplify: bool
    unit_propagation: bool
    dpll_limit: int
    bees: int
    bee_rounds: int
    seed: int


def run_loop(
    index: Index, settings: LoopSettings, seed: int = 0, communities: Indices | None = None
) -> tuple[Assignment, dict[str, int]]:
    """A value for every variable, and the `COUNTERS`. `communities` replace the radius."""
    assignment, counters = np.zeros(index.variables + 1, np.int8), np.zeros(len(COUNTERS), np.int64)
    rest = Rest.of(index, assignment[1:], settings.max_clause_length)
    options = _Options(
        ("hamming", "euclidean", "louvain").index(settings.neighbourhood),
        settings.used_radius or 0,
        float(settings.density),
        settings.simplify,
        settings.unit_propagation,
        settings.dpll_limit,
        settings.bees,
        settings.bee_rounds,
        seed,
    )
    labels = np.empty(0, np.uint32) if communities is None else communities
    groups = grouped(labels, len(labels))
    _loop(rest, Cluster.room_for(index), options, (labels, groups.starts, groups.items), counters)
    assignment[1:][assignment[1:] == 0] = -1
    return assignment, dict(zip(COUNTERS, counters.tolist(), strict=True))


@kernel
def _loop(
    rest: Rest,
    cluster: Cluster,
    options: _Options,
    communities: tuple[Indices, Indices, Indices],
    counters: Integers,
) -> None:
    values, counts, totals = rest.values, rest.counts, rest.totals
    labels, group_starts, groups = communities
    variables = len(values)
    members, shared = np.empty(variables, np.uint32), np.zeros(variables, np.uint32)
    inside, names = np.zeros(len(rest.free), np.uint32), np.empty(len(rest.free), np.uint32)
    noise = np.zeros(variables, np.uint8)
    hamming = options.neighbourhood == _HAMMING
    begin(rest, options.simplify)
    counters[_SIMPLIFIED] = propagate(rest, True)

    heap = [_rank(counts, noise, v) for v in range(variables) if not values[v]]
    heapq.heapify(heap)
    while totals[ACTIVE]:
        centre = heap[0] & ((1 << _VARIABLE_BITS) - 1)
        if values[centre] or not counts[2 * centre] + counts[2 * centre + 1]:
            heapq.heappop(heap)
            continue
        if heap[0] != _rank(counts, noise, centre):  # ranks only grow, and are renewed here
            heapq.heapreplace(heap, _rank(counts, noise, centre))
            continue

        members[0], size = centre, 1
        if noise[centre]:
            counters[_NOISE] += 1
        else:
            threshold = options.density * totals[LINKS] / totals[ACTIVE]
            if threshold and local_density(rest, centre) < threshold:
                noise[centre] = 1
                continue
            if options.neighbourhood == _LOUVAIN:
                near = groups[group_starts[labels[centre]] : group_starts[labels[centre] + 1]]
            else:
                near = members[
                    1 : neighbours(rest, centre, hamming, options.radius, shared, members)
                ]
            for other in near:
                active = not values[other] and counts[2 * other] + counts[2 * other + 1] > 0
                if active and other != centre and not noise[other]:
                    if threshold and local_density(rest, other) < threshold:
                        noise[other] = 1
                    else:
                        members[size] = other
                        size += 1
            counters[_CLUSTERS] += 1
            counters[_DPLL if size <= options.dpll_limit else _BSO] += 1
            counters[_CLUSTERED] += size
            counters[_LARGEST] = max(counters[_LARGEST], size)

        if size <= options.dpll_limit:
            _sort(members[:size], counts, noise)
        clauses = project(rest, members[:size], inside, names, cluster)
        if not clauses:
            for member in range(size):
                cluster.false[member] = cluster.penalty[2 * member] == 0
        elif size <= options.dpll_limit:
            dpll(cluster, size)
        else:
            seed = scramble(options.seed) ^ centre
            bees_swarm(cluster, size, clauses, options.bees, options.bee_rounds, seed)
        for member in range(size):
            code = 2 * members[member] + cluster.false[member]
            assign(rest, code, options.unit_propagation, False)
        counters[_PROPAGATED] += propagate(rest, False)


@kernel
def _rank(counts: Indices, noise: Bits, variable: int) -> int:
    """Noise comes last. Otherwise the most frequent variable is first, and then the lowest."""
    rarity = (1 << 31) - 1 - np.int64(counts[2 * variable] + counts[2 * variable + 1])
    return int((np.int64(noise[variable]) << 31 | rarity) << _VARIABLE_BITS | variable)


@kernel
def _sort(members: Indices, counts: Indices, noise: Bits) -> None:
    """By rank, so that DPLL meets the frequent variables near its root, and so seldom."""
    for end in range(1, len(members)):
        at, member = end, members[end]
        while at and _rank(counts, noise, members[at - 1]) > _rank(counts, noise, member):
            members[at] = members[at - 1]
            at -= 1
        members[at] = member
