"""Write a formula a whole family of clauses at a time, over arrays of variables."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satscope.formula.cnf import Formula, check_size

Literals = NDArray[np.int32]


class Encoding:
    """A growing formula. Clauses keep the order in which they are added."""

    def __init__(self) -> None:
        self._variables = 0
        self._families: list[Literals] = []

    def variables(self, *shape: int) -> Literals:
        """New variables, numbered in row-major order."""
        first = self._variables + 1
        self._variables += math.prod(shape)
        check_size(self._variables)
        return np.arange(first, self._variables + 1, dtype=np.int32).reshape(shape)

    def add(self, *literals: ArrayLike) -> None:
        """One clause for each element of the arguments, broadcast against each other."""
        self.at_least_one(np.stack(np.broadcast_arrays(*literals), axis=-1))

    def at_least_one(self, literals: ArrayLike) -> None:
        """One clause along the last axis, for each index of the other axes."""
        rows = np.asarray(literals, np.int32)
        self._families.append(rows.reshape(-1, rows.shape[-1]))

    def at_most_one(self, literals: Literals) -> None:
        """The pairwise encoding along the last axis."""
        first, second = np.triu_indices(literals.shape[-1], 1)
        self.add(-literals[..., first], -literals[..., second])

    def exactly_one(self, literals: Literals) -> None:
        self.at_least_one(literals)
        self.at_most_one(literals)

    def formula(self) -> Formula:
        counts, widths = zip(*(family.shape for family in self._families), strict=True)
        check_size(self._variables, sum(counts), sum(family.size for family in self._families))
        literals = np.concatenate([family.ravel() for family in self._families])
        return Formula.from_lengths(literals, np.repeat(widths, counts), self._variables)


def pairs(count: int) -> int:
    """The number of clauses that `at_most_one` takes for `count` literals."""
    return math.comb(count, 2)
