"""Maximal independent sets, taken greedily by rising degree, ties by rising index."""

import numpy as np

from satscope.arrays import Mask
from satscope.csr import Indices, Rows, grouped
from satscope.formula.simplify import Index
from satscope.kernel import kernel


def independent_nodes(graph: Rows) -> Mask:
    chosen = np.ones(len(graph), np.bool_)
    _take_nodes(graph.starts, graph.items, _rising(graph.sizes), chosen)
    return chosen


def independent_clauses(index: Index) -> Mask:
    """Clauses of which no two clash. A clause's degree is counted once for each clashing literal,
    which needs no edges."""
    clauses = index.clauses
    clashes = np.empty(len(clauses), np.uint32)
    _count_clashes(clauses.starts, clauses.items, index.occurrences.sizes, clashes)
    chosen, held = np.zeros(len(clauses), np.bool_), np.zeros(len(index.occurrences), np.bool_)
    _take_clauses(clauses.starts, clauses.items, _rising(clashes), held, chosen)
    return chosen


def _rising(degrees: Indices) -> Indices:
    return grouped(degrees, int(degrees.max(initial=0)) + 1).items


@kernel
def _take_nodes(starts: Indices, neighbours: Indices, order: Indices, chosen: Mask) -> None:
    for node in order:
        if chosen[node]:
            for at in range(starts[node], starts[node + 1]):
                chosen[neighbours[at]] = False


@kernel
def _count_clashes(starts: Indices, codes: Indices, counts: Indices, clashes: Indices) -> None:
    for clause in range(len(clashes)):
        clashes[clause] = 0
        for at in range(starts[clause], starts[clause + 1]):
            clashes[clause] += counts[codes[at] ^ 1]


@kernel
def _take_clauses(
    starts: Indices, codes: Indices, order: Indices, held: Mask, chosen: Mask
) -> None:
    for clause in order:
        clash = False
        for at in range(starts[clause], starts[clause + 1]):
            clash |= held[codes[at] ^ 1]
        if not clash:
            chosen[clause] = True
            for at in range(starts[clause], starts[clause + 1]):
                held[codes[at]] = True
