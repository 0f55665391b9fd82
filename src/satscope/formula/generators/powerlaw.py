"""Draws without replacement under power-law weights."""

import numpy as np
from numpy.typing import NDArray

from satscope.formula.generators.dice import Integers

_TICKETS = 2.0**48


class PowerLaw:
    """Item i, counted from 0, holds a run of tickets in proportion to (i + 1)**-beta."""

    def __init__(self, items: int, beta: float) -> None:
        weights = 1 / _power(items, beta)
        tickets = (weights * (_TICKETS / np.cumsum(weights)[-1])).astype(np.int64)
        self._starts = np.concatenate(([0], np.cumsum(tickets)))
        self._total = int(self._starts[-1])
        self._stride = self._total // (2 * items)
        self._guide = np.searchsorted(self._starts[1:], np.arange(0, self._total, self._stride))

    def distinct(self, words: Integers) -> Integers:
        """Turn each row of words into distinct items: a draw skips the tickets already won."""
        items = np.empty_like(words)
        starts, sizes = np.empty_like(words), np.empty_like(words)
        for draw in range(words.shape[1]):
            ticket = words[:, draw] % (self._total - sizes[:, :draw].sum(axis=1))
            for earlier in range(draw):
                ticket += sizes[:, earlier] * (ticket >= starts[:, earlier])
            items[:, draw] = self._holder(ticket)
            taken = np.sort(items[:, : draw + 1], axis=1)
            starts[:, : draw + 1] = self._starts[taken]
            sizes[:, : draw + 1] = self._starts[taken + 1] - starts[:, : draw + 1]
        return items

    def _holder(self, ticket: Integers) -> Integers:
        """Step forward from a guide table: a few memory accesses where bisection takes dozens."""
        item = self._guide[ticket // self._stride]
        behind = np.flatnonzero(self._starts[item + 1] <= ticket)
        while behind.size:
            item[behind] += 1
            behind = behind[self._starts[item[behind] + 1] <= ticket[behind]]
        return item


def _power(count: int, exponent: float) -> NDArray[np.float64]:
    """1 to `count`, raised to an exponent in [0, 1] that is cut to 24 binary places.

    Square roots and products round alike on every machine, whereas `pow` does not.
    """
    root, power = np.arange(1.0, count + 1), np.ones(count)
    for place in range(25):
        if int(exponent * 2**place) & 1:
            power *= root
        np.sqrt(root, out=root)
    return power
