"""Degrees in graphs that are too large to build: each is the size of a union of known lists."""

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Indices, Rows, row_holds
from satscope.kernel import below, kernel, prefetch, scramble

_SEARCH_COST = 8  # a binary search, in list entries


def union_sizes(
    choices: Rows, lists: Rows, universe: int, budget: int, seed: int
) -> tuple[NDArray[np.int64], bool]:
    """For each row of `choices`, how many items its `lists` hold; and whether those are estimates.

    Past `budget` list entries, the costly rows get Karp and Luby's unbiased estimate. It is exact
    for lists that do not overlap, and its errors cancel in a mean over the rows.
    """
    sizes = row_sums(choices, lists.sizes)
    trials = 0
    if sizes.sum() > budget:
        trials = int(np.clip(budget // (4 * _SEARCH_COST * len(choices.items)), 2, 64))
        lists = lists.transposed(universe).transposed(len(lists))  # sorts each
    estimated = _unions(
        (choices.starts, choices.items),
        (lists.starts, lists.items),
        np.zeros(universe, np.uint32),
        trials,
        seed,
        sizes,
    )
    return sizes, estimated


def row_sums(rows: Rows, values: NDArray[np.integer]) -> NDArray[np.int64]:
    """The sum of `values` over the items of each row."""
    sums = np.empty(len(rows), np.int64)
    _row_sums(rows.starts, rows.items, values.astype(np.int64), sums)
    return sums


@kernel
def _row_sums(
    starts: Indices, items: Indices, values: NDArray[np.int64], sums: NDArray[np.int64]
) -> None:
    for row in range(len(sums)):
        total = 0
        for at in range(starts[row], starts[row + 1]):
            total += values[items[at]]
        sums[row] = total


@kernel
def _unions(
    choices: tuple[Indices, Indices],
    lists: tuple[Indices, Indices],
    latest: Indices,
    trials: int,
    seed: int,
    sizes: NDArray[np.int64],
) -> bool:
    """`sizes` comes in as the lists' summed lengths. With no `trials`, every row is exact."""
    choice_starts, chosen = choices
    starts, items = lists
    stream, estimated, last = scramble(seed) >> 1, False, len(chosen) - 1
    for row in range(len(sizes)):
        begin, end = choice_starts[row], choice_starts[row + 1]
        if end - begin < 2:
            continue
        if not trials or sizes[row] <= trials * _SEARCH_COST * np.int64(end - begin):
            count = 0
            for at in range(begin, end):
                prefetch(items, starts[chosen[min(at + 8, last)]])
                for position in range(starts[chosen[at]], starts[chosen[at] + 1]):
                    count += latest[items[position]] != row + 1
                    latest[items[position]] = row + 1
            sizes[row] = count
            continue
        estimated, share = True, 0.0
        for _ in range(trials):
            stream += 1
            offset, at = scramble(stream) % sizes[row], int(begin)
            while offset >= starts[chosen[at] + 1] - starts[chosen[at]]:
                offset -= np.int64(starts[chosen[at] + 1]) - starts[chosen[at]]
                at += 1
            item, holders = items[starts[chosen[at]] + offset], 0
            for choice in chosen[begin:end]:
                holders += row_holds(starts, items, choice, item)
            share += 1 / (holders * trials)
        stream += 1
        sizes[row] = int(sizes[row] * share + (below(scramble(stream), 1000) + 0.5) / 1000)
    return estimated
