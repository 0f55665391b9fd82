"""Eccentricities in the variable graph, by searches through the clauses: no graph is built."""

import numpy as np

from satscope.csr import Indices
from satscope.formula.generators.dice import Dice
from satscope.formula.simplify import Index, IndexArrays
from satscope.kernel import kernel, prefetch


def eccentricities(index: Index, seed: int, work: int) -> Indices:
    """Within their components, of as many random variables as `work` pays for; one at least."""
    sources = Dice("diameter", seed).permutation(index.variables).astype(np.uint32)
    reached, queue, found = np.zeros((3, index.variables + 1), np.uint32)
    opened = np.zeros(len(index.clauses), np.uint32)
    return np.copy(found[: _search(index.arrays, sources, work, reached, opened, queue, found)])


@kernel
def _search(
    index: IndexArrays,
    sources: Indices,
    work: int,
    reached: Indices,
    opened: Indices,
    queue: Indices,
    found: Indices,
) -> int:
    """`reached` and `opened` hold the last search to meet each variable and clause, from 1."""
    starts, codes, occurrence_starts, occurrences = index
    for search in range(1, len(sources) + 1):
        queue[0] = sources[search - 1]
        reached[queue[0]] = search
        head, tail, layer_end, distance = 0, 1, 1, 0
        while head < tail < len(sources):
            if head == layer_end:
                layer_end, distance = tail, distance + 1
            prefetch(occurrences, occurrence_starts[2 * queue[min(head + 4, tail - 1)]])
            first, end = occurrence_starts[2 * queue[head]], occurrence_starts[2 * queue[head] + 2]
            head += 1
            work -= end - first
            for place in range(first, end):
                clause = occurrences[place]
                if opened[clause] != search:
                    opened[clause] = search
                    work -= starts[clause + 1] - starts[clause]
                    for at in range(starts[clause], starts[clause + 1]):
                        queue[np.uint64(tail)] = variable = codes[at] >> 1
                        tail += reached[variable] != search
                        reached[variable] = search
        found[search - 1] = distance + (tail > layer_end)
        if work <= 0:
            return search
    return len(sources)
