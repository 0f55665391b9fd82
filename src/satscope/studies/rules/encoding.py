"""Kamath, Karmarkar, Ramakrishnan and Resende's clauses for "a DNF of K terms fits the rows".

A variable says that a term has a condition. Every term must reject a negative example, by having
a condition that fails on it, and some term must not reject a positive one.
"""

from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise

import numpy as np

from satscope.studies.rules.cardinality import Cardinality
from satscope.studies.rules.effort import Effort
from satscope.studies.rules.problem import Dnf, Problem

_PLAIN_WIDTH = 16


class DnfEncoding:
    """Hands its clauses to `sink`, and charges them to `effort`."""

    def __init__(
        self, problem: Problem, terms: int, sink: Callable[[list[int]], object], effort: Effort
    ) -> None:
        self._problem, self._sink, self._effort = problem, sink, effort
        self._count = len(problem.holds)
        self._spans = list(pairwise(accumulate(problem.sizes, initial=0)))
        self._gates: dict[tuple[int, int], list[int]] = {}
        self.top = 0
        effort.admit(terms * self._count)
        self.chosen = self._fresh(terms * self._count)  # by term, then by condition
        self._used = self._fresh(terms)

    def add_example(self, example: int, excuse: int | None = None) -> None:
        """The DNF gets the example right, unless the literal `excuse` is true."""
        failing = np.packbits(~self._problem.holds[:, example], bitorder="little")
        mask = int.from_bytes(failing.tobytes(), "little")
        parts = ((low, mask >> low & ~(-1 << high - low)) for low, high in self._spans)
        gates = [self._any_of(low, part) for low, part in parts if part]
        rejections = [[gate[term] for gate in gates] for term in range(len(self._used))]
        tail = [] if excuse is None else [excuse]
        if not self._problem.positive[example]:
            self._add([-on, *by, *tail] for on, by in zip(self._used, rejections, strict=True))
            return
        covers = self._fresh(len(self._used))
        self._add([covers + tail])
        for cover, used, reasons in zip(covers, self._used, rejections, strict=True):
            self._add([-cover, -reason] for reason in (-used, *reasons))

    def add_excused_examples(self) -> dict[int, int]:
        """Add every example. Return the literals that make up the cost, with their weights."""
        problem = self._problem
        self._effort.admit(len(self._used) * len(self._spans) * len(problem.weights))
        excuses = self._fresh(len(problem.weights))
        for example, excuse in enumerate(excuses):
            self.add_example(example, excuse)
        penalties = dict.fromkeys(self.chosen if problem.penalty else (), problem.penalty)
        return dict(zip(excuses, problem.weights.tolist(), strict=True)) | penalties

    def anchor(self, term: int, example: int) -> None:
        """The term covers the example."""
        failing = np.flatnonzero(~self._problem.holds[:, example]) + term * self._count
        self._add([[self._used[term]], *([-self.chosen[at]] for at in failing)])

    def at_most(self, weights: dict[int, int], bound: int, how: Cardinality) -> tuple[int, int]:
        """Limit the weight of the true literals. Return the variables and clauses that it took."""
        clauses = [[-literal] for literal, weight in weights.items() if weight > bound]
        light = {literal: weight for literal, weight in weights.items() if weight <= bound}
        before, total = self.top, sum(light.values())
        if total > bound:
            self._effort.admit(how.size(total, bound))
            literals = [literal for literal, weight in light.items() for _ in range(weight)]
            counter, self.top = how.encode(literals, bound, self.top)
            clauses += counter
        self._add(clauses)
        return self.top - before, len(clauses)

    def decode(self, model: list[int]) -> Dnf:
        true = np.zeros(self._used[-1] + 1, np.bool_)
        true[[literal for literal in model[: len(true)] if 0 < literal < len(true)]] = True
        chosen = true[self.chosen].reshape(len(self._used), self._count)
        return tuple(tuple(np.flatnonzero(term).tolist()) for term in chosen[true[self._used]])

    def _any_of(self, low: int, mask: int) -> list[int]:
        """For each term, a variable that says it has one of the conditions `mask << low`.

        Examples share these, and wide ones share their halves, so the thresholds of a column
        take n log n clauses and not n².
        """
        width = mask.bit_length()
        if mask.bit_count() == 1:
            return self.chosen[low + width - 1 :: self._count]
        if (low, mask) not in self._gates:
            if width <= _PLAIN_WIDTH:
                parts = [(low + at, 1) for at in range(width) if mask >> at & 1]
            else:
                half = 1 << (width - 1).bit_length() - 1
                parts = [(low, mask & ~(-1 << half)), (low + half, mask >> half)]
            inputs = [self._any_of(*part) for part in parts if part[1]]
            self._gates[low, mask] = self._fresh(len(self._used))
            for gate, *reasons in zip(self._gates[low, mask], *inputs, strict=True):
                self._add([[-gate, *reasons], *([gate, -reason] for reason in reasons)])
        return self._gates[low, mask]

    def _fresh(self, count: int) -> list[int]:
        self.top += count
        return list(range(self.top - count + 1, self.top + 1))

    def _add(self, clauses: Iterable[list[int]]) -> None:
        self._effort.charge(clauses=len([self._sink(clause) for clause in clauses]))
