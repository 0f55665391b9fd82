"""The variable incidence graph (VIG) and the clause-variable incidence graph (CVIG).

Variable v is node v - 1. In the CVIG, clause i is node `variables + i`. The CVIG is never built
whole: its clause side is `scopes`, and two hops from a variable are one hop in the VIG.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Graph, Indices, Rows, Weights
from satscope.formula.cnf import Formula
from satscope.kernel import kernel, prefetch
from satscope.threads import WORTH_SPREADING, crew_size, spread

_MAX_ENTRIES = 2**32 - 2
_SHORT = 16


@dataclass(frozen=True)
class Incidence:
    """A formula's graphs. A clause past the length cap has an empty scope, and so no edges."""

    scopes: Rows  # each clause's distinct variables
    clause_counts: Indices  # the number of scopes that each variable is in
    vig: Graph  # a scope of k variables adds 1/C(k,2) to each of its pairs
    components: int  # of the VIG, isolated variables included
    long_clauses: int


@dataclass(frozen=True)
class Scopes(Rows):
    """Each clause's distinct variables. That is all that the graphs need of a formula."""

    variables: int
    long_clauses: int
    pairs: int  # ordered ones, over all the scopes


def incidence(
    formula: Formula, max_clause_length: int, precision: type[Any] = np.float32
) -> Incidence:
    """Build the graphs, leaving out clauses with more than `max_clause_length` variables."""
    return projected(scopes_of(formula, max_clause_length), precision)


def scopes_of(formula: Formula, max_clause_length: int) -> Scopes:
    starts, items = np.zeros_like(formula.starts), np.empty(len(formula.literals), np.uint32)
    latest = np.zeros(formula.variables, np.uint32)
    counts = _scopes(formula.literals, formula.starts, max_clause_length, starts, items, latest)
    return Scopes(starts, items[: starts[-1]], formula.variables, *counts)


def projected(scopes: Scopes, precision: type[Any] = np.float32) -> Incidence:
    occurrences = scopes.transposed(scopes.variables)
    vig = _variable_graph(scopes, occurrences, precision)
    seen, queue = np.zeros(len(vig), np.uint8), np.empty(len(vig) + 1, np.uint32)
    components = _count_components(vig.starts, vig.items, seen, queue)
    return Incidence(scopes, occurrences.sizes, vig, components, scopes.long_clauses)


def _variable_graph(scopes: Scopes, occurrences: Rows, precision: type[Any]) -> Graph:
    """Each thread writes the rows of a range of nodes, and the first then takes in the others'."""
    nodes, threads = len(occurrences), crew_size() if scopes.pairs > WORTH_SPREADING else 1
    ends = np.searchsorted(occurrences.starts, np.linspace(0, len(scopes.items), threads + 1)[1:-1])
    ranges = list(pairwise([0, *ends.tolist(), nodes]))
    whole, *others = spread(lambda ends: _rows(scopes, occurrences, *ends, precision), ranges)
    while others:
        part, size = others.pop(0), int(whole.starts[-1])
        if (end := size + int(part.starts[-1])) > len(whole.items):
            _grow(whole, end)
        whole.items[size:end], whole.weights[size:end] = (
            part.items[: end - size],
            part.weights[: end - size],
        )
        whole = Graph(
            np.concatenate((whole.starts, part.starts[1:] + size)), whole.items, whole.weights
        )
    return Graph(whole.starts, whole.items[: whole.starts[-1]], whole.weights[: whole.starts[-1]])


def _rows(scopes: Scopes, occurrences: Rows, first: int, last: int, precision: type[Any]) -> Graph:
    """The rows of the nodes from `first` up to `last`, in arrays with room to spare."""
    link = np.zeros(scopes.variables, precision)
    # Pages that stay untouched cost nothing, so only long clauses make the arrays grow.
    room = min(scopes.pairs, 4 * len(scopes.items) + (1 << 20), _MAX_ENTRIES // 2) + len(link) + 1
    starts = np.zeros(last - first + 1, np.uint32)
    rows = Graph(starts, np.empty(room, np.uint32), np.empty(room, precision))
    lists = (scopes.starts, scopes.items, occurrences.starts[first:], occurrences.items)
    done = 0
    while (done := _project(*lists, first, done, link, starts, rows.items, rows.weights)) < len(
        rows
    ):
        _grow(rows, len(rows.items) + 1)
    return rows


def _grow(rows: Graph, needed: int) -> None:
    if needed > _MAX_ENTRIES:
        raise MemoryError("the VIG has over 2 billion edges; lower max_clause_length")
    room = min(max(needed, len(rows.items) * 3 // 2), _MAX_ENTRIES)
    rows.items.resize(room, refcheck=False)
    rows.weights.resize(room, refcheck=False)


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
    first_node: int,
    first_row: int,
    link: Weights,
    starts: Indices,
    neighbours: Indices,
    weights: Weights,
) -> int:
    """Write the rows from `first_row` on while any row would fit; return the next row."""
    last, scattered = len(occurrences) - 1, len(scopes) > 1 << 19
    for row in range(first_row, len(starts) - 1):
        count = np.uint64(starts[row])
        if count + len(link) >= len(neighbours):
            return row
        link[first_node + row] = 1  # passes for a neighbour already listed
        for at in range(occurrence_starts[row], occurrence_starts[row + 1]):
            if scattered:
                prefetch(scope_starts, occurrences[min(at + 64, last)])
                prefetch(scopes, scope_starts[occurrences[min(at + 32, last)]])
            clause = occurrences[at]
            begin, end = scope_starts[clause], scope_starts[clause + 1]
            size = np.float64(end - begin)
            weight = weights.dtype.type(2.0 / (size * (size - 1.0)))
            # Whether a neighbour is new is predictable only in long clauses.
            if size < _SHORT:
                for position in range(begin, end):
                    other = neighbours[count] = scopes[position]
                    count += np.uint64(link[other] == 0)
                    link[other] += weight
                continue
            for position in range(begin, end):
                other = scopes[position]
                if link[other] == 0:
                    neighbours[count] = other
                    count += np.uint64(1)
                link[other] += weight
        link[first_node + row] = 0
        for at in range(starts[row], count):
            weights[at] = link[neighbours[at]]
            link[neighbours[at]] = 0
        starts[row + 1] = count
    return len(starts) - 1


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
