"""Random draws that are the same on every machine and in every NumPy release.

NumPy keeps the raw output of its bit generators fixed, but not that of `Generator`'s methods, so
every draw here is integer arithmetic on raw words.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]


class Dice:
    """A stream of random words. Streams of different keys are independent."""

    def __init__(self, *key: int | str) -> None:
        self._key = key
        digest = hashlib.sha256(repr(key).encode()).digest()
        self._source = np.random.PCG64(int.from_bytes(digest))

    def fork(self, *key: int | str) -> "Dice":
        """Another stream, which does not depend on how much of this one has been drawn."""
        return Dice(*self._key, *key)

    def words(self, *shape: int) -> Integers:
        """Uniform 63-bit integers, drawn row by row: fewer rows are a prefix of more."""
        return (self._source.random_raw(shape) >> np.uint64(1)).view(np.int64)

    def bits(self, count: int) -> int:
        """A uniform integer below 2**count."""
        return sum((word & 1) << i for i, word in enumerate(self.words(count).tolist()))

    def below(self, bound: int) -> int:
        return int(self.words(1)[0]) % bound

    def permutation(self, size: int) -> Integers:
        return np.argsort(self.words(size), kind="stable")

    def sample(self, population: int, count: int) -> Integers:
        """`count` distinct integers below `population`, in ascending order."""
        if 2 * count > population:
            return np.sort(self.permutation(population)[:count])
        chosen = np.empty(0, np.int64)
        while missing := count - len(chosen):
            drawn = np.sort(np.concatenate((chosen, self.words(missing) % population)))
            chosen = drawn[np.diff(drawn, prepend=-1) > 0]
        return chosen
