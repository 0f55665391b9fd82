"""What the degrees and weights say of a graph: its cores, assortativity and weight spread."""

import math

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Graph, Indices, Rows, grouped
from satscope.kernel import kernel


def core_numbers(graph: Rows) -> Indices:
    """For each node, the largest k such that it lies in a subgraph of minimum degree k."""
    degrees = graph.sizes
    bins = grouped(degrees, int(degrees.max(initial=0)) + 1)
    place = np.empty_like(bins.items)
    place[bins.items] = np.arange(len(graph))
    _peel(graph.starts, graph.items, degrees, bins.starts, bins.items, place)
    return degrees


def assortativity(graph: Rows) -> float | None:
    """Pearson's correlation of the degrees at an edge's two ends; None if they are all equal."""
    degrees = graph.sizes.astype(np.float64)
    if not len(graph.items):
        return None
    centred = degrees - np.square(degrees).sum() / len(graph.items)
    variance = float((degrees * centred * centred).sum())
    if not variance:
        return None
    return max(-1.0, min(1.0, _edge_products(graph.starts, graph.items, centred) / variance))


def weight_spread(graph: Graph) -> tuple[float, float]:
    """The mean edge weight and its coefficient of variation. The graph must have an edge."""
    mean = float(graph.weights.mean(dtype=np.float64))
    blocks = np.array_split(graph.weights, 1 + (len(graph.weights) >> 20))  # bounds the copies
    squares = sum(np.square(block.astype(np.float64) - mean).sum() for block in blocks)
    return mean, math.sqrt(squares / len(graph.weights)) / mean


@kernel
def _peel(
    starts: Indices,
    neighbours: Indices,
    degrees: Indices,
    bin_starts: Indices,
    order: Indices,
    place: Indices,
) -> None:
    """Remove nodes by least remaining degree. `order` stays sorted by it; `place` inverts that."""
    for index in range(len(order)):
        node = order[index]
        for at in range(starts[node], starts[node + 1]):
            other = neighbours[at]
            degree = degrees[other]
            if degree > degrees[node]:
                front, here = bin_starts[degree], place[other]
                order[here], place[order[front]] = order[front], here
                order[front], place[other] = other, front
                bin_starts[degree] += 1
                degrees[other] -= 1


@kernel
def _edge_products(starts: Indices, neighbours: Indices, values: NDArray[np.float64]) -> float:
    total = 0.0
    for node in range(len(values)):
        around = 0.0
        for at in range(starts[node], starts[node + 1]):
            around += values[neighbours[at]]
        total += values[node] * around
    return total
