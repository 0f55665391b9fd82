"""Randomised trees whose splits follow costs, which scikit-learn's cannot do for many solvers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satscope.arrays import Floats
from satscope.kernel import below, kernel, scramble
from satscope.studies.likeness import ranks

_BINS = 64
Bins = NDArray[np.uint8]


@dataclass(frozen=True)
class CostForest:
    """With `gini`, the two columns of costs are class weights. Otherwise a split lowers the cost
    of giving each side its best column."""

    trees: int
    tried_features: int
    min_rows: int
    gini: bool

    def leaf_means(self, known: Bins, costs: Floats, new: Bins, seed: int) -> Floats:
        """For each `new` column, each tree's mean costs in its leaf, by bootstrap, summed.

        Only the branches that `new` formulas reach are grown.
        """
        result = np.zeros((new.shape[1], costs.shape[1]))
        if len(costs):
            shape = (self.trees, self.tried_features, self.min_rows, self.gini)
            _grow(known, np.ascontiguousarray(costs), new, shape, seed, result)
        return result


def binned(training: Floats, features: Floats) -> Bins:
    """By feature and formula: the quantile of the training values that each value falls in."""
    places = ranks(training, features) * (_BINS / (2 * len(training) + 1))
    return np.ascontiguousarray(places.T, np.uint8)


@kernel
def _grow(
    known: Bins,
    costs: Floats,
    new: Bins,
    shape: tuple[int, int, int, bool],
    seed: int,
    result: Floats,
) -> None:
    trees, tried, min_rows, gini = shape
    size, columns = costs.shape
    rows, asked = np.empty(size, np.uint32), np.arange(new.shape[1]).astype(np.uint32)
    histogram, counts = np.zeros((_BINS, columns)), np.zeros(_BINS, np.int64)
    total, left = np.zeros(columns), np.zeros(columns)
    stream = scramble(seed) >> 1
    for _ in range(trees):
        for at in range(size):
            rows[at] = below(scramble(stream := stream + 1), size)
        pending = [(0, size, 0, len(asked))]
        while pending:
            begin, end, first, last = pending.pop()
            total[:] = 0
            for row in rows[begin:end]:
                for column in range(columns):
                    total[column] += costs[row, column]
            best, split = _impurity(total, total, False, gini) * (1 - 1e-9), (-1, 0)
            for _ in range(tried if end - begin >= 2 * min_rows and best > 0 else 0):
                feature, low, high = below(scramble(stream := stream + 1), len(known)), _BINS, 0
                for row in rows[begin:end]:
                    place = known[feature, row]
                    low, high = min(low, place), max(high, place)
                    counts[place] += 1
                    for column in range(columns):
                        histogram[place, column] += costs[row, column]
                left[:], taken = 0, 0
                for place in range(low, high + 1):
                    if counts[place]:
                        taken += counts[place]
                        counts[place] = 0
                        for column in range(columns):
                            left[column] += histogram[place, column]
                            histogram[place, column] = 0
                        if min_rows <= taken <= end - begin - min_rows:
                            score = _impurity(left, total, False, gini) + _impurity(
                                left, total, True, gini
                            )
                            if score < best:
                                best, split = score, (feature, place)
            if split[0] < 0:
                for row in asked[first:last]:
                    for column in range(columns):
                        result[row, column] += total[column] / (end - begin)
                continue
            middle = begin + _partition(rows[begin:end], known[split[0]], split[1])
            between = first + _partition(asked[first:last], new[split[0]], split[1])
            if first < between:
                pending.append((begin, middle, first, between))
            if between < last:
                pending.append((middle, end, between, last))


@kernel
def _impurity(left: Floats, total: Floats, right: bool, gini: bool) -> float:
    lowest, product, weight = np.inf, 1.0, 1e-300
    for column in range(len(left)):
        cost = max(0.0, total[column] - left[column]) if right else left[column]
        lowest, product, weight = min(lowest, cost), product * cost, weight + cost
    return product / weight if gini else lowest


@kernel
def _partition(rows: NDArray[np.uint32], places: Bins, highest: int) -> int:
    count = 0
    for at in range(len(rows)):
        if places[rows[at]] <= highest:
            rows[count], rows[at] = rows[at], rows[count]
            count += 1
    return count
