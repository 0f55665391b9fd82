"""The clustering-resolution loop of Hireche and Drias, with its two solvers for a cluster.

Take the most frequent variable, grow its cluster, solve that, propagate, and repeat. Nothing is
undone, so clauses may end up false. A clause is live while it is neither true nor false.
Variables count from 0 here, and literals are the codes of `Index`.
"""

import heapq
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from satscope.arrays import Integers
from satscope.csr import Indices, grouped
from satscope.formula.simplify import Assignment, Index
from satscope.kernel import below, kernel, scramble
from satscope.studies.decomposition.settings import LoopSettings
from satscope.tables.schema.decomposition import COUNTERS

Bits = NDArray[np.uint8]

# The places of `COUNTERS`.
_CLUSTERS, _DPLL, _BSO, _LARGEST, _CLUSTERED, _NOISE, _SIMPLIFIED, _PROPAGATED = range(8)
_HEAD, _TAIL, _ACTIVE, _LINKS = range(4)
_HAMMING, _EUCLIDEAN, _LOUVAIN = range(3)
_FALSE_WEIGHT = 1 << 30  # of a clause that a cluster makes false
_SWARM_WORK = 1 << 24  # literal visits after which a cluster gets no further bee
_SWEEPS = 8  # of one bee's local search, at most
_WORST = 1 << 62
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


class _Rest(NamedTuple):
    """What is left of the formula."""

    starts: Indices
    codes: Indices
    occurrence_starts: Indices
    occurrences: Indices
    values: Assignment
    free: Indices  # by clause: its open literals if it is live, or else 0
    counts: Indices  # by literal: its live clauses
    queue: Indices  # literals to make true, from `totals[_HEAD]` to `totals[_TAIL]`
    totals: Integers  # _ACTIVE: open variables in live clauses. _LINKS: the sum of their densities
    cap: int  # a longer clause links no variables


class _Cluster(NamedTuple):
    """A weighted MaxSAT problem, in which member i has the literals 2i and 2i + 1."""

    starts: Indices  # by literal: its range of `clauses`
    clauses: Indices  # those with two members or more
    weights: Integers
    sizes: Indices
    penalty: Integers  # by literal: what making it false costs in the clauses with one member
    false: Bits  # by member: the best solution


def run_loop(
    index: Index, settings: LoopSettings, seed: int = 0, communities: Indices | None = None
) -> tuple[Assignment, dict[str, int]]:
    """A value for every variable, and the `COUNTERS`. `communities` replace the radius."""
    variables, clauses, literals = index.variables, len(index.clauses), len(index.clauses.items)
    assignment, counters = np.zeros(variables + 1, np.int8), np.zeros(len(COUNTERS), np.int64)
    queue, totals = np.empty(clauses + 2 * variables, np.uint32), np.zeros(4, np.int64)
    sizes = index.clauses.sizes, index.occurrences.sizes
    rest = _Rest(*index.arrays, assignment[1:], *sizes, queue, totals, settings.max_clause_length)
    cluster = _Cluster(
        np.zeros(2 * variables + 1, np.uint32),
        np.empty(literals, np.uint32),
        np.empty(clauses, np.int64),
        np.empty(clauses, np.uint32),
        np.empty(2 * variables, np.int64),
        np.empty(variables, np.uint8),
    )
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
    _loop(rest, cluster, options, (labels, groups.starts, groups.items), counters)
    assignment[1:][assignment[1:] == 0] = -1
    return assignment, dict(zip(COUNTERS, counters.tolist(), strict=True))


@kernel
def _loop(
    rest: _Rest,
    cluster: _Cluster,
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
    _start(rest, options.simplify)
    counters[_SIMPLIFIED] = _propagate(rest, True)

    heap = [_rank(counts, noise, v) for v in range(variables) if not values[v]]
    heapq.heapify(heap)
    while totals[_ACTIVE]:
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
            threshold = options.density * totals[_LINKS] / totals[_ACTIVE]
            if threshold and _density(rest, centre) < threshold:
                noise[centre] = 1
                continue
            if options.neighbourhood == _LOUVAIN:
                near = groups[group_starts[labels[centre]] : group_starts[labels[centre] + 1]]
            else:
                near = members[1 : _neighbours(rest, centre, options, shared, members)]
            for other in near:
                active = not values[other] and counts[2 * other] + counts[2 * other + 1] > 0
                if active and other != centre and not noise[other]:
                    if threshold and _density(rest, other) < threshold:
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
        clauses = _project(rest, members[:size], inside, names, cluster)
        if not clauses:
            for member in range(size):
                cluster.false[member] = cluster.penalty[2 * member] == 0
        elif size <= options.dpll_limit:
            _dpll(cluster, size)
        else:
            _bees_swarm(cluster, size, clauses, options, scramble(options.seed) ^ centre)
        for member in range(size):
            code = 2 * members[member] + cluster.false[member]
            _assign(rest, code, options.unit_propagation, False)
        counters[_PROPAGATED] += _propagate(rest, False)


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


@kernel
def _start(rest: _Rest, simplify: bool) -> None:
    """Fill the totals, and to simplify, queue the unit and the pure literals."""
    free, counts, queue, totals = rest.free, rest.counts, rest.queue, rest.totals
    for clause in range(len(free)):
        if free[clause] <= rest.cap:
            totals[_LINKS] += np.int64(free[clause]) * (free[clause] - 1)
        if simplify and free[clause] == 1:
            queue[totals[_TAIL]] = rest.codes[rest.starts[clause]]
            totals[_TAIL] += 1
    for code in range(0, len(counts), 2):
        totals[_ACTIVE] += counts[code] + counts[code + 1] > 0
        if simplify and (counts[code] == 0) != (counts[code + 1] == 0):
            queue[totals[_TAIL]] = code + (counts[code] == 0)
            totals[_TAIL] += 1


@kernel
def _propagate(rest: _Rest, pures: bool) -> int:
    """Assign the queued literals and those that follow; return how many. The first claim wins."""
    totals, assigned = rest.totals, 0
    while totals[_HEAD] < totals[_TAIL]:
        code = np.int64(rest.queue[totals[_HEAD]])
        totals[_HEAD] += 1
        if not rest.values[code >> 1]:
            _assign(rest, int(code), True, pures)
            assigned += 1
    return assigned


@kernel
def _assign(rest: _Rest, code: int, units: bool, pures: bool) -> None:
    """Make a literal true, and if asked, queue those that become unit or pure by it."""
    starts, codes, occurrence_starts, occurrences, values, free, counts, queue, totals, cap = rest
    values[code >> 1] = 1 - 2 * (code & 1)
    totals[_ACTIVE] -= counts[code] + counts[code ^ 1] > 0
    for at in range(occurrence_starts[code], occurrence_starts[code + 1]):
        clause = occurrences[at]
        if not free[clause]:
            continue
        if starts[clause + 1] - starts[clause] <= cap:
            totals[_LINKS] -= np.int64(free[clause]) * (free[clause] - 1)
        free[clause] = 0
        for place in range(starts[clause], starts[clause + 1]):
            other = codes[place]
            counts[other] -= 1
            if not counts[other] and not values[other >> 1]:
                totals[_ACTIVE] -= counts[other ^ 1] == 0
                if pures and counts[other ^ 1]:
                    queue[totals[_TAIL]] = other ^ 1
                    totals[_TAIL] += 1
    for at in range(occurrence_starts[code ^ 1], occurrence_starts[(code ^ 1) + 1]):
        clause = occurrences[at]
        if not free[clause]:
            continue
        free[clause] -= 1
        if starts[clause + 1] - starts[clause] <= cap:
            totals[_LINKS] -= 2 * np.int64(free[clause])
        if units and free[clause] == 1:
            for place in range(starts[clause], starts[clause + 1]):
                if not values[codes[place] >> 1]:
                    queue[totals[_TAIL]] = codes[place]
                    totals[_TAIL] += 1


@kernel
def _density(rest: _Rest, variable: int) -> int:
    """The live clauses that a variable shares with each other one, summed over those."""
    density, bounds = 0, rest.occurrence_starts
    for at in range(bounds[2 * variable], bounds[2 * variable + 2]):
        clause = rest.occurrences[at]
        if rest.free[clause] and rest.starts[clause + 1] - rest.starts[clause] <= rest.cap:
            density += rest.free[clause] - 1
    return density


@kernel
def _neighbours(
    rest: _Rest, centre: int, options: _Options, shared: Indices, members: Indices
) -> int:
    """List those within the radius in `members[1:end]`, and return the end. `shared` stays 0."""
    starts, bounds, found = rest.starts, rest.occurrence_starts, 1
    for at in range(bounds[2 * centre], bounds[2 * centre + 2]):
        clause = rest.occurrences[at]
        if rest.free[clause] and starts[clause + 1] - starts[clause] <= rest.cap:
            for place in range(starts[clause], starts[clause + 1]):
                other = rest.codes[place] >> 1
                if other != centre and not rest.values[other]:
                    if not shared[other]:
                        members[found] = other
                        found += 1
                    shared[other] += 1
    end = 1
    for at in range(1, found):
        other = members[at]
        members[end] = other
        if options.neighbourhood == _HAMMING:
            end += shared[other] >= options.radius
        else:
            end += abs(other - centre) <= options.radius
        shared[other] = 0
    return end


@kernel
def _project(
    rest: _Rest, members: Indices, inside: Indices, names: Indices, cluster: _Cluster
) -> int:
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


@kernel
def _dpll(cluster: _Cluster, size: int) -> None:
    """DPLL as branch and bound, which finds an optimum even where the cluster has no model.

    A clause that is unit in the next member is charged to the value that would make it false,
    and the cheaper value goes first. `sizes` counts the literals that are not false.
    """
    starts, clauses, weights, sizes, penalty, false = cluster
    costs = np.zeros((size + 1, 2), np.int64)  # by depth and value, all earlier members included
    best, cost, depth = _WORST, 0, 0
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


@kernel
def _bees_swarm(cluster: _Cluster, size: int, clauses: int, options: _Options, seed: int) -> None:
    """Bees Swarm Optimization, from a random reference solution.

    Each round deals the members out among the bees. A bee flips its own and searches locally, and
    the best solution of their dance is the next reference.
    """
    reference, bee, dance = np.empty((3, size), np.uint8)
    stream, best, work = scramble(seed) >> 1, _WORST, 0
    for member in range(size):
        reference[member] = scramble(stream + member) & 1
    for _ in range(options.bee_rounds):
        stream += size
        danced = _WORST
        for number in range(options.bees):
            for member in range(size):
                own = below(scramble(stream + member), options.bees) == number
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
def _descend(cluster: _Cluster, count: int, false: Bits) -> tuple[int, int]:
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
    before = _WORST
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
