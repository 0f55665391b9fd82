"""The clause incidence graph (CIG), which joins two clauses when their literals clash.

It is quadratic in the formula, so it is never built: a clause's neighbours are the occurrences of
its negated literals.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Indices, Rows, row_holds
from satscope.formula.simplify import Index, IndexArrays
from satscope.graphs.unions import row_sums, union_sizes
from satscope.kernel import below, count_ones, kernel, prefetch, scramble

_SAMPLE = 64  # neighbours that stand in for a larger neighbourhood
_SAMPLING_SHARE = 4  # what is not worth counting exactly gets this fraction of the budget


@dataclass(frozen=True)
class Neighbourhoods:
    """Of the clauses examined, which are a seeded sample if `estimated`."""

    degrees: NDArray[np.int64]
    clustering: NDArray[np.float64]  # the share of the pairs of neighbours that are joined
    estimated: bool
    all_degrees: NDArray[np.int64]  # of every clause, in order


def neighbourhoods(index: Index, budget: int, seed: int) -> Neighbourhoods:
    """Exact if that takes at most `budget` visits of a literal."""
    negated = Rows(index.clauses.starts, index.clauses.items ^ np.uint32(1))
    clauses, occurrences = len(negated), index.occurrences
    degrees, estimated = union_sizes(negated, occurrences, clauses, budget, seed)
    literals = row_sums(negated, row_sums(occurrences, index.clauses.sizes))
    exact = not estimated and (literals * (3 + degrees / 128)).sum() <= budget
    order = np.arange(clauses, dtype=np.uint32)
    clustering = np.empty(clauses)
    scratch = (
        np.zeros(clauses, np.uint32),
        np.empty(clauses + 1, np.uint32),
        np.empty(len(negated.items), np.uint32),
        np.zeros(len(occurrences), np.uint64),
    )
    work = 0 if exact else budget // _SAMPLING_SHARE + 1
    done = _clustering(index.arrays, order, work, seed, scratch, clustering)
    return Neighbourhoods(degrees[order[:done]], clustering[:done], not exact, degrees)


@kernel
def _clustering(
    index: IndexArrays,
    order: Indices,
    budget: int,
    seed: int,
    scratch: tuple[Indices, Indices, Indices, NDArray[np.uint64]],
    clustering: NDArray[np.float64],
) -> int:
    """With a `budget`, shuffle `order` as it goes and sample large neighbourhoods."""
    starts, codes, occurrence_starts, occurrences = index
    latest, near, copied, masks = scratch
    stream, work = scramble(seed) >> 2, 0
    for done in range(len(order)):
        if budget:
            if work > budget:
                return done
            stream += 1
            other = done + below(scramble(stream), len(order) - done)
            order[done], order[other] = order[other], order[done]
        begin, end = starts[order[done]], starts[order[done] + 1]
        count, listed = 0, 0
        for at in range(begin, end):
            listed += int(occurrence_starts[(codes[at] ^ 1) + 1] - occurrence_starts[codes[at] ^ 1])
        if budget and listed > 4 * _SAMPLE and listed > _SAMPLE * np.int64(end - begin):
            count = _sample_neighbours(index, order[done], listed, stream, done + 1, latest, near)
            stream += 4 * _SAMPLE
            work += 4 * _SAMPLE * int(end - begin)
        else:
            for at in range(begin, end):
                for position in range(
                    occurrence_starts[codes[at] ^ 1], occurrence_starts[(codes[at] ^ 1) + 1]
                ):
                    if latest[occurrences[position]] != done + 1:
                        latest[occurrences[position]] = done + 1
                        near[np.uint64(count)] = occurrences[position]
                        count += 1
            work += listed
            if budget and count > 2 * _SAMPLE:
                for at in range(2 * _SAMPLE):
                    stream += 1
                    other = at + below(scramble(stream), count - at)
                    near[at], near[other] = near[other], near[at]
                count = 2 * _SAMPLE
        for at in range(count):
            prefetch(codes, starts[near[at]])
        size = 0
        for at in range(count):  # `near` turns from clauses into where each starts in `copied`
            clause, near[at] = near[at], size
            for position in range(starts[clause], starts[clause + 1]):
                copied[np.uint64(size)] = codes[position]
                size += 1
        near[count] = size
        work += 3 * size + 8
        pairs = count * (count - 1) // 2
        clustering[done] = _clashes(near, copied, count, masks) / pairs if pairs else 0.0
    return len(order)


@kernel
def _sample_neighbours(
    index: IndexArrays,
    clause: int,
    listed: int,
    stream: int,
    stamp: int,
    latest: Indices,
    near: Indices,
) -> int:
    """Draw distinct neighbours uniformly: each counts only through the first literal it hits."""
    starts, codes, occurrence_starts, occurrences = index
    count = 0
    for draw in range(1, 4 * _SAMPLE):
        offset, through = scramble(stream + draw) % listed, np.int64(starts[clause])
        while True:
            low = np.int64(occurrence_starts[codes[through] ^ 1])
            size = np.int64(occurrence_starts[(codes[through] ^ 1) + 1]) - low
            if offset < size:
                break
            offset -= int(size)
            through += 1
        other = occurrences[low + offset]
        fresh = latest[other] != stamp
        for at in range(starts[clause], through):
            fresh &= not row_holds(occurrence_starts, occurrences, codes[at] ^ 1, other)
        if fresh:
            latest[other], near[count] = stamp, other
            count += 1
            if count == _SAMPLE:
                break
    return count


@kernel
def _clashes(starts: Indices, codes: Indices, count: int, masks: NDArray[np.uint64]) -> int:
    """The pairs of clashing clauses among the first `count`, 64 against each at a time."""
    twice = 0
    for first in range(0, count, 64):
        last = min(first + 64, count)
        for clause in range(first, last):
            for at in range(starts[clause], starts[clause + 1]):
                masks[codes[at] ^ np.uint32(1)] |= np.uint64(1) << np.uint64(clause - first)
        for clause in range(first, count):
            met = np.uint64(0)
            for at in range(starts[clause], starts[clause + 1]):
                met |= masks[codes[at]]
            twice += count_ones(met) * (1 if clause < last else 2)
        for at in range(starts[first], starts[last]):
            masks[codes[at] ^ np.uint32(1)] = 0
    return twice // 2
