"""Mean clustering and redundancy coefficients, from the paths of two edges.

Latapy, Magnien and Del Vecchio define redundancy and the bipartite clustering coefficient; the
conventions are networkx's. Within the budget every path is walked. Past it, each draw takes a
uniform node and one uniform pair or second neighbour of it, so hubs stay cheap.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Indices, Rows
from satscope.kernel import below, kernel, prefetch, scramble

Arrays = tuple[Indices, Indices]
_signed = cast(Callable[[Any], int], np.int64)  # numba's own `int` keeps an index unsigned

_CLUSTERING, _REDUNDANCY, _OVERLAP = range(3)
_PRECISION, _FEWEST_DRAWS = 0.006, 2000  # sampling ends at this relative standard error
_DRAW_COST = 12  # the work of a draw besides its comparisons


@dataclass(frozen=True)
class Mean:
    """A coefficient's total over `nodes` nodes. Means of disjoint sets of nodes add up."""

    total: float
    nodes: int
    estimated: bool = False

    @property
    def value(self) -> float | None:
        return min(1.0, self.total / self.nodes) if self.nodes else None

    def __add__(self, other: "Mean") -> "Mean":
        estimated = self.estimated or other.estimated
        return Mean(self.total + other.total, self.nodes + other.nodes, estimated)


def two_step_paths(middles: Rows) -> int:
    """The work of the exact values."""
    return int(np.square(middles.sizes, dtype=np.float64).sum())


def clustering_and_redundancy(graph: Rows, budget: int, seed: int) -> tuple[Mean, Mean]:
    """Clustering over all the nodes, and redundancy over those with two neighbours or more."""
    if two_step_paths(graph) <= budget:
        return _means(_CLUSTERING, graph, graph, 0, seed)
    ordered = graph.transposed(len(graph))
    return _means(_CLUSTERING, ordered, ordered, budget, seed)


def overlap_and_redundancy(ends: Rows, middles: Rows, budget: int, seed: int) -> tuple[Mean, Mean]:
    """Latapy's clustering of one side of a bipartite graph, and the redundancy of the other."""
    if two_step_paths(middles) <= budget:
        return _means(_OVERLAP, ends, middles, 0, seed)
    return _means(_OVERLAP, middles.transposed(len(ends)), middles, budget, seed)


def _means(kind: int, ends: Rows, middles: Rows, budget: int, seed: int) -> tuple[Mean, Mean]:
    """Exact without a `budget`. With one, the rows of `ends` must be sorted."""
    forks = np.flatnonzero(middles.sizes > 1)
    budget = budget if len(forks) else 0
    rows = (ends.starts, ends.items), (middles.starts, middles.items)
    scratch = np.zeros(len(ends), np.uint32), np.empty(len(ends) + 1, np.uint32)
    clustering, redundancy = _totals(kind, *rows, forks, budget, seed, scratch)
    return Mean(clustering, len(ends), budget > 0), Mean(redundancy, len(forks), budget > 0)


@kernel
def _totals(
    kind: int,
    ends: Arrays,
    middles: Arrays,
    forks: NDArray[np.int64],
    budget: int,
    seed: int,
    scratch: Arrays,
) -> tuple[float, float]:
    if not budget:
        return _walk(ends, middles, kind == _OVERLAP, scratch[0], scratch[1])
    stream = scramble(seed) >> 1
    return (
        _sample(kind, ends, middles, forks, budget, stream),
        _sample(_signed(_REDUNDANCY), ends, middles, forks, budget, stream),
    )


@kernel
def _walk(
    ends: Arrays, middles: Arrays, bipartite: bool, common: Indices, reached: Indices
) -> tuple[float, float]:
    """The totals of both coefficients. `common` counts the paths from one node to each other."""
    starts, items = ends
    middle_starts, middle_items = middles
    clustering = redundancy = 0.0
    for node in range(len(common)):
        begin, end = starts[node], starts[node + 1]
        count = 0
        for at in range(begin, end):
            prefetch(middle_starts, items[min(at + 16, len(items) - 1)])
            prefetch(middle_items, middle_starts[items[min(at + 8, len(items) - 1)]])
            for step in range(middle_starts[items[at]], middle_starts[items[at] + 1]):
                other = middle_items[step]
                reached[np.uint64(count)] = other
                count += common[other] == 0
                common[other] += 1
        common[node] = 0
        degree, total = np.float64(end - begin), 0.0
        for at in range(begin, end):
            first, last, pairs = middle_starts[items[at]], middle_starts[items[at] + 1], 0
            for step in range(first, last):
                pairs += common[middle_items[step]] > 1
            if pairs:
                redundancy += pairs / ((last - first) * (last - first - 1.0))
            if not bipartite:
                total += common[items[at]]
        for at in range(count):
            other = reached[at]
            if bipartite:
                either = degree + (starts[other + 1] - starts[other]) - common[other]
                total += common[other] / either
            common[other] = 0
        if total:
            clustering += total / (count - 1.0 if bipartite else degree * (degree - 1))
    return clustering, redundancy


@kernel
def _sample(
    coefficient: int,
    ends: Arrays,
    middles: Arrays,
    forks: NDArray[np.int64],
    budget: int,
    stream: int,
) -> float:
    """A coefficient's total, from unbiased draws until it is precise or the budget is spent."""
    starts, items = ends
    middle_starts, middle_items = middles
    total = squares = 0.0
    draws = work = 0
    nodes = len(starts) - 1 if coefficient == _OVERLAP else len(forks)
    while work < budget:
        stream += 1
        node = below(scramble(stream), nodes)
        work += _DRAW_COST
        value = 0.0
        if coefficient == _OVERLAP:
            begin, end = _signed(starts[node]), _signed(starts[node + 1])
            paths = begin - end
            for at in range(begin, end):
                paths += _signed(middle_starts[items[at] + 1] - middle_starts[items[at]])
            # A node at the end of c paths is drawn c times too often, so it is kept once in c.
            while paths and not value:
                stream += 2
                path, at, other = scramble(stream - 1) % paths, begin, node
                while path >= 0:
                    first = _signed(middle_starts[items[at]])
                    others = middle_starts[items[at] + 1] - first - 1
                    if path < others:
                        other = _signed(middle_items[first + path])
                        other = _signed(middle_items[first + others]) if other == node else other
                    path -= others
                    at += 1
                low, high = _signed(starts[other]), _signed(starts[other + 1])
                shared, steps = _shared(items, begin, end, low, high, end)
                work += steps + _DRAW_COST
                if below(scramble(stream), shared) == 0:
                    value = shared / (end - begin + high - low - shared)
        else:
            stream += 2
            first = _signed(middle_starts[forks[node]])
            degree = middle_starts[forks[node] + 1] - first
            one, two = below(scramble(stream - 1), degree), below(scramble(stream), degree - 1)
            one, two = first + one, first + two + (two >= one)
            other = middle_items[one]
            low, high = _signed(starts[other]), _signed(starts[other + 1])
            begin, end, needed = two, two + 1, 1  # clustering looks for the other end itself
            if coefficient == _REDUNDANCY:
                other = middle_items[two]
                begin, end, needed = _signed(starts[other]), _signed(starts[other + 1]), 2
            shared, steps = _shared(items, begin, end, low, high, needed)
            work += steps
            value = 1.0 if shared == needed else 0.0
        draws += 1
        total += value
        squares += value * value
        if draws >= _FEWEST_DRAWS and squares - total * total / draws < (_PRECISION * total) ** 2:
            break
    return nodes * total / draws


@kernel
def _shared(
    items: Indices, begin: int, end: int, low: int, high: int, enough: int
) -> tuple[int, int]:
    """How many items two sorted slices share, up to `enough`, and the comparisons that took."""
    if end - begin > high - low:
        begin, end, low, high = low, high, begin, end
    shared = steps = 0
    for at in range(begin, end):
        item, stride = items[np.uint64(at)], 1
        while stride:  # gallop to the first item that is not smaller
            steps += 1
            if low + stride <= high and items[np.uint64(low + stride - 1)] < item:
                low += stride
                stride *= 2
            else:
                stride //= 2
        if low == high:
            break
        shared += items[np.uint64(low)] == item
        if shared == enough:
            break
    return shared, steps
