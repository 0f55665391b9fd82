"""The variable incidence graph (VIG) and the clause-variable incidence graph (CVIG).

Variable v is node v - 1. In the CVIG, clause i is node `variables + i`. The CVIG is never built
whole: its clause side is `scopes`, and two hops from a variable are one hop in the VIG.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Graph, Indices, Rows, Weights
from satscope.formula.cnf import Formula
from satscope.kernel import kernel, prefetch

_MAX_ENTRIES = 2**32 - 2


@dataclass(frozen=True)
class Incidence:
    """A formula's graphs. A clause past the length cap has an empty scope, and so no edges."""

    scopes: Rows  # each clause's distinct variables
    clause_counts: Indices  # the number of scopes that each variable is in
    vig: Graph  # a scope of k variables adds 1/C(k,2) to each of its pairs
    components: int  # of the VIG, isolated variables included
    long_clauses: int


def incidence(
    formula: Formula, max_clause_length: int, precision: type[Any] = np.float32
) -> Incidence:
    """Build the graphs, leaving out clauses with more than `max_clause_length` variables."""
    starts, items = np.zeros_like(formula.starts), np.empty(len(formula.literals), np.uint32)
    latest = np.zeros(formula.variables, np.uint32)
    long_clauses, pairs = _scopes(
        formula.literals, formula.starts, max_clause_length, starts, items, latest
    )
    scopes = Rows(starts, items[: starts[-1]])
    occurrences = scopes.transposed(formula.variables)
    vig = _variable_graph(scopes, occurrences, pairs, precision)
    seen, queue = np.zeros(len(vig), np.uint8), np.empty(len(vig) + 1, np.uint32)
    components = _count_components(vig.starts, vig.items, seen, queue)
    return Incidence(scopes, occurrences.sizes, vig, components, long_clauses)


def _variable_graph(scopes: Rows, occurrences: Rows, pairs: int, precision: type[Any]) -> Graph:
    nodes = len(occurrences)
    starts, link = np.zeros(nodes + 1, np.uint32), np.zeros(nodes, precision)
    # Pages that stay untouched cost nothing, so only long clauses make the arrays grow.
    room = min(pairs, 4 * len(scopes.items) + (1 << 20), _MAX_ENTRIES - nodes) + nodes + 1
    neighbours, weights = np.empty(room, np.uint32), np.empty(room, precision)
    lists = (scopes.starts, scopes.items, occurrences.starts, occurrences.items)
    done = 0
    while (done := _project(*lists, done, link, starts, neighbours, weights)) < nodes:
        if room > _MAX_ENTRIES:
            raise MemoryError("the VIG has over 2 billion edges; lower max_clause_length")
        room = min(room * 3 // 2, _MAX_ENTRIES + 1)
        neighbours.resize(room, refcheck=False)
        weights.resize(room, refcheck=False)
    return Graph(starts, neighbours[: starts[-1]], weights[: starts[-1]])


@kernel
def _scopes(
    literals: NDArray[np.int32],
    starts: Indices,
    cap: int,
    scope_starts: Indices,
    scopes: Indices,
    latest: Indices,
) -> tuple[int, int]:
    """Fill the scopes; count the clauses past `cap`, and the ordered pairs in the rest."""
    count = long_clauses = pairs = 0
    for clause in range(1, len(starts)):
        first = count
        for at in range(starts[clause - 1], starts[clause]):
            variable = np.uint32(abs(literals[at]) - 1)
            if latest[variable] != clause:
                latest[variable] = clause
                scopes[np.uint64(count)] = variable
                count += 1
        if count - first > cap:
            count = first
            long_clauses += 1
        pairs += (count - first) * (count - first - 1)
        scope_starts[clause] = count
    return long_clauses, pairs


@kernel
def _project(
    scope_starts: Indices,
    scopes: Indices,
    occurrence_starts: Indices,
    occurrences: Indices,
    first: int,
    link: Weights,
    starts: Indices,
    neighbours: Indices,
    weights: Weights,
) -> int:
    """Write the VIG's rows from node `first` on while any row would fit; return the next node."""
    nodes, last = len(link), len(occurrences) - 1
    scattered = len(scopes) > 1 << 19
    for node in range(first, nodes):
        count = np.int64(starts[node])
        if count + nodes >= len(neighbours):
            return node
        link[node] = 1  # passes for a neighbour already listed
        for at in range(occurrence_starts[node], occurrence_starts[node + 1]):
            if scattered:
                prefetch(scope_starts, occurrences[min(at + 32, last)])
                prefetch(scopes, scope_starts[occurrences[min(at + 16, last)]])
            clause = occurrences[at]
            begin, end = scope_starts[clause], scope_starts[clause + 1]
            size = np.float64(end - begin)
            weight = weights.dtype.type(2.0 / (size * (size - 1.0)))
            for position in range(begin, end):
                other = scopes[position]
                if link[other] == 0:
                    neighbours[np.uint64(count)] = other
                    count += 1
                link[other] += weight
        link[node] = 0
        for at in range(starts[node], count):
            weights[at] = link[neighbours[at]]
            link[neighbours[at]] = 0
        starts[node + 1] = count
    return nodes


@kernel
def _count_components(
    starts: Indices, neighbours: Indices, seen: NDArray[np.uint8], queue: Indices
) -> int:
    components = head = tail = 0
    for root in range(len(seen)):
        if seen[root]:
            continue
        components += 1
        seen[root], queue[tail] = 1, root
        tail += 1
        while head < tail < len(seen):
            prefetch(neighbours, starts[queue[min(head + 8, tail - 1)]])
            node = queue[head]
            head += 1
            known = tail
            for at in range(starts[node], starts[node + 1]):
                queue[np.uint64(tail)] = neighbours[at]
                tail += 1 - seen[neighbours[at]]
            for at in range(known, tail):
                seen[queue[at]] = 1
    return components
