"""A binarised table, and how good a DNF is on it. A term is a tuple of conditions' numbers."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from satscope.studies.rules.conditions import Bools

Term = tuple[int, ...]
Dnf = tuple[Term, ...]
Bits = NDArray[np.uint64]


class Score(NamedTuple):
    """Compared in this order. `cost` is the avoidable errors plus the penalty for the literals."""

    cost: int
    terms: int
    literals: int


@dataclass(frozen=True)
class Problem:
    """Rows that no condition tells apart are one example, weighted by its label's majority."""

    holds: Bools  # a row a condition, a column an example
    positive: Bools
    weights: NDArray[np.int64]  # at least 1
    sizes: tuple[int, ...]  # how many of the conditions, in turn, belong to each column
    penalty: int

    @classmethod
    def of(cls, holds: Bools, labels: Bools, sizes: tuple[int, ...], penalty: int) -> Self:
        octets = np.zeros((len(holds) // 8 + 1, len(labels)), np.uint8)
        for at, row in enumerate(holds):
            octets[at // 8] |= row.view(np.uint8) << at % 8
        keys = np.ascontiguousarray(octets.T).view(f"V{len(octets)}").ravel()
        _, first, example = np.unique(keys, return_index=True, return_inverse=True)
        votes = np.bincount(example, np.where(labels, 1, -1)).astype(np.int64)
        first, votes = first[votes != 0], votes[votes != 0]
        return cls(holds.take(first, axis=1), votes > 0, abs(votes), sizes, penalty)

    def cover(self, term: Term) -> Bools:
        return np.asarray(self.holds[list(term)].all(axis=0))

    def wrong(self, dnf: Dnf) -> Bools:
        covered = np.zeros_like(self.positive)
        for term in dnf:
            covered |= self.cover(term)
        return np.asarray(covered != self.positive)

    def score(self, dnf: Dnf) -> Score:
        literals = sum(map(len, dnf))
        errors = int(self.weights[self.wrong(dnf)].sum())
        return Score(errors + self.penalty * literals, len(dnf), literals)

    def pruned(self, dnf: Dnf) -> Dnf:
        """Without the literals and terms that one pass finds it no worse to drop."""
        votes = np.where(self.positive, self.weights, -self.weights)
        covering = sum(map(self.cover, dnf), np.zeros_like(votes))
        kept = []
        for term in sorted(dnf, key=len, reverse=True):
            covering -= self.cover(term)
            stakes = votes * (covering == 0)
            gain = stakes @ self.cover(term)
            for literal in term:
                shorter = tuple(other for other in term if other != literal)
                if (after := stakes @ self.cover(shorter)) + self.penalty >= gain:
                    term, gain = shorter, after
            if gain > self.penalty * len(term):
                kept.append(term)
                covering += self.cover(term)
        return tuple(kept)

    @cached_property
    def bits(self) -> Bits:
        """`holds`, packed."""
        return packed(self.holds)

    def consistent(self, conditions: Bools) -> bool:
        """Whether the term of all these conditions covers no negative example."""
        return not (np.bitwise_and.reduce(self.bits[conditions]) & self.negatives).any()

    @cached_property
    def negatives(self) -> Bits:
        return packed(~self.positive)


def packed(flags: Bools) -> Bits:
    """The last axis as 64-bit words, at least one, padded with zeros."""
    octets = np.packbits(flags, axis=-1, bitorder="little")
    words = np.zeros((*flags.shape[:-1], octets.shape[-1] // 8 + 1), np.uint64)
    words.view(np.uint8)[..., : octets.shape[-1]] = octets
    return words
