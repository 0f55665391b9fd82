"""Lists of lists as flat arrays: the one shape that every graph here has."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satscope.kernel import kernel, prefetch

Indices = NDArray[np.uint32]
Weights = NDArray[np.float32]


@dataclass(frozen=True)
class Rows:
    """Row i is `items[starts[i]:starts[i + 1]]`."""

    starts: Indices
    items: Indices

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Indices:
        return self.starts[1:] - self.starts[:-1]

    def transposed(self, columns: int) -> "Rows":
        """For each item below `columns`, the rows that hold it, in order."""
        result = Rows(np.zeros(columns + 2, np.uint32), np.empty(len(self.items), np.uint32))
        _transpose(self.starts, self.items, result.starts, result.items)
        return Rows(result.starts[:-1], result.items)


@dataclass(frozen=True)
class Graph(Rows):
    """An undirected graph without self-loops: row i lists node i's neighbours, each once."""

    weights: Weights


def grouped(labels: Indices, groups: int) -> Rows:
    """For each label below `groups`, the positions that carry it, in order: a counting sort."""
    return Rows(np.empty(0, np.uint32), labels).transposed(groups)


@kernel
def row_holds(starts: Indices, items: Indices, row: int, item: int) -> bool:
    """Whether a sorted row has `item`, by binary search."""
    low, high = np.int64(starts[row]), np.int64(starts[row + 1])
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if items[middle] <= item else (low, middle)
    return bool(high > low and items[low] == item)


@kernel
def _transpose(starts: Indices, items: Indices, new_starts: Indices, new_items: Indices) -> None:
    """`new_starts` is zeroed and has one entry to spare, which lets it serve as the cursors.

    Without `starts`, each item is a row of its own.
    """
    for item in items:
        new_starts[item + 2] += 1
    for column in range(2, len(new_starts)):
        new_starts[column] += new_starts[column - 1]
    last = len(items) - 1
    scattered = len(new_starts) > 1 << 16
    single = len(starts) == 0
    for row in range(len(items) if single else len(starts) - 1):
        begin, end = (row, row + 1) if single else (starts[row], starts[row + 1])
        for at in range(np.uint32(begin), np.uint32(end)):
            if scattered:
                prefetch(new_starts, items[min(at + 32, last)])
                prefetch(new_items, new_starts[items[min(at + 16, last)] + 1])
            cursor = items[at] + 1
            new_items[new_starts[cursor]] = row
            new_starts[cursor] += 1
