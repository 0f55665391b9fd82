"""The variable incidence graph (VIG) and the clause-variable incidence graph (CVIG).

Variable v is node v - 1. In the CVIG, clause i is node `variables + i`. The CVIG is never built
whole: its clause side is `scopes`, and two hops from a variable are one hop in the VIG.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Graph, Indices, Rows, Weights
from satscope.formula.cnf import Formula
from satscope.kernel import kernel, prefetch
from satscope.threads import WORTH_SPREADING, crew_size, spread

_MAX_ENTRIES = 2**32 - 2
_PAIRS_A_RUN = 1 << 20
_1, _2, _3, _4 = map(np.uint64, range(1, 5))


@dataclass(frozen=True)
class Incidence:
    """A formula's graphs. A clause past the length cap has an empty scope, and so no edges."""

    scopes: Rows  # each clause's distinct variables
    clause_counts: Indices  # the number of scopes that each variable is in
    vig: Graph  # a scope of k variables adds 1/C(k,2) to each of its pairs
    long_clauses: int

    @cached_property
    def components(self) -> int:
        """Of the VIG, isolated variables included."""
        seen, queue = np.zeros(len(self.vig), np.uint8), np.empty(len(self.vig) + 1, np.uint32)
        return _count_components(self.vig.starts, self.vig.items, seen, queue)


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
    """Threads write runs of the VIG's rows side by side, and the first takes in the others'."""
    occurrences = scopes.transposed(scopes.variables)
    threads = crew_size() if scopes.pairs > WORTH_SPREADING else 1
    runs = threads * (1 + scopes.pairs // (threads * _PAIRS_A_RUN)) if threads > 1 else 1
    cuts = np.linspace(0, len(scopes.items), runs + 1)[1:-1].astype(np.uint32)
    ends = [0, *np.searchsorted(occurrences.starts, cuts).tolist(), scopes.variables]
    whole, *others = writers = [_Rows(scopes, occurrences, precision) for _ in range(threads)]
    for at in range(0, runs, threads):
        jobs = list(zip(writers, ends[at:], ends[at + 1 :], strict=False))
        spread(lambda job: job[0].write(*job[1:]), jobs)
        for other in others:
            whole.take(other)
    vig = Graph(np.concatenate(whole.ends), whole.items[: whole.size], whole.weights[: whole.size])
    return Incidence(scopes, occurrences.sizes, vig, scopes.long_clauses)


class _Rows:
    """Consecutive rows of the VIG, in arrays with room to spare."""

    def __init__(self, scopes: Scopes, occurrences: Rows, precision: type[Any]) -> None:
        self.scopes, self.occurrences = scopes, occurrences
        self.link = np.zeros(scopes.variables, precision)
        # Pages that stay untouched cost nothing, so only long clauses make the arrays grow.
        room = min(scopes.pairs, 4 * len(scopes.items) + (1 << 20), _MAX_ENTRIES // 2)
        self.items = np.empty(room + scopes.variables + 1, np.uint32)
        self.weights = np.empty(len(self.items), precision)
        self.size, self.ends = 0, [np.zeros(1, np.uint32)]

    def write(self, first: int, last: int) -> None:
        scopes, occurrences, done = self.scopes, self.occurrences, 0
        lists = (scopes.starts, scopes.items, occurrences.starts[first:], occurrences.items)
        starts = np.full(last - first + 1, self.size, np.uint32)
        while True:
            done = _project(*lists, first, done, self.link, starts, self.items, self.weights)
            if done == last - first:
                break
            self._grow(len(self.items) + 1)
        self.size = int(starts[-1])
        self.ends.append(starts[1:])

    def take(self, other: "_Rows") -> None:
        """Append what `other` last wrote, and empty it."""
        if (end := self.size + other.size) > len(self.items):
            self._grow(end)
        self.items[self.size : end] = other.items[: other.size]
        self.weights[self.size : end] = other.weights[: other.size]
        self.ends.append(other.ends.pop() + self.size)
        self.size, other.size = end, 0

    def _grow(self, needed: int) -> None:
        if needed > _MAX_ENTRIES:
            raise MemoryError("the VIG has over 2 billion edges; lower max_clause_length")
        room = min(max(needed, len(self.items) * 3 // 2), _MAX_ENTRIES)
        self.items.resize(room, refcheck=False)
        self.weights.resize(room, refcheck=False)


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
            position = np.uint64(begin)
            while position + _4 <= end:  # in long clauses, four known neighbours are the rule
                a, b = scopes[position], scopes[position + _1]
                c, d = scopes[position + _2], scopes[position + _3]
                p, q, r, s = link[a], link[b], link[c], link[d]
                if min(min(p, q), min(r, s)) == 0:
                    for other, before in ((a, p), (b, q), (c, r), (d, s)):
                        neighbours[count] = other
                        count += np.uint64(before == 0)
                link[a], link[b], link[c], link[d] = p + weight, q + weight, r + weight, s + weight
                position += _4
            for rest in range(position, np.uint64(end)):
                other = neighbours[count] = scopes[rest]
                count += np.uint64(link[other] == 0)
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
