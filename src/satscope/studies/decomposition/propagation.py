"""What is left of a formula, and how values propagate through it. Nothing is undone.

Variables count from 0 here, and literals are the codes of `Index`.
"""

from typing import NamedTuple

import numpy as np

from satscope.arrays import Integers
from satscope.csr import Indices
from satscope.formula.simplify import Assignment, Index
from satscope.kernel import kernel

_HEAD, _TAIL, ACTIVE, LINKS = range(4)


class Rest(NamedTuple):
    """A clause is live while it is neither true nor false."""

    starts: Indices
    codes: Indices
    occurrence_starts: Indices
    occurrences: Indices
    values: Assignment
    free: Indices  # by clause: its open literals if it is live, or else 0
    counts: Indices  # by literal: its live clauses
    queue: Indices  # literals to make true, from `totals[_HEAD]` to `totals[_TAIL]`
    totals: Integers  # ACTIVE: open variables in live clauses. LINKS: the sum of their densities
    cap: int  # a longer clause links no variables

    @staticmethod
    def of(index: Index, values: Assignment, cap: int) -> "Rest":
        """The whole formula. It needs `begin` before use."""
        queue = np.empty(len(index.clauses) + 2 * index.variables, np.uint32)
        sizes = index.clauses.sizes, index.occurrences.sizes
        return Rest(*index.arrays, values, *sizes, queue, np.zeros(4, np.int64), cap)


@kernel
def begin(rest: Rest, simplify: bool) -> None:
    """Fill the totals, and to simplify, queue the unit and the pure literals."""
    free, counts, queue, totals = rest.free, rest.counts, rest.queue, rest.totals
    for clause in range(len(free)):
        if free[clause] <= rest.cap:
            totals[LINKS] += np.int64(free[clause]) * (free[clause] - 1)
        if simplify and free[clause] == 1:
            queue[totals[_TAIL]] = rest.codes[rest.starts[clause]]
            totals[_TAIL] += 1
    for code in range(0, len(counts), 2):
        totals[ACTIVE] += counts[code] + counts[code + 1] > 0
        if simplify and (counts[code] == 0) != (counts[code + 1] == 0):
            queue[totals[_TAIL]] = code + (counts[code] == 0)
            totals[_TAIL] += 1


@kernel
def propagate(rest: Rest, pures: bool) -> int:
    """Assign the queued literals and those that follow; return how many. The first claim wins."""
    totals, assigned = rest.totals, 0
    while totals[_HEAD] < totals[_TAIL]:
        code = np.int64(rest.queue[totals[_HEAD]])
        totals[_HEAD] += 1
        if not rest.values[code >> 1]:
            assign(rest, int(code), True, pures)
            assigned += 1
    return assigned


@kernel
def assign(rest: Rest, code: int, units: bool, pures: bool) -> None:
    """Make a literal true, and if asked, queue those that become unit or pure by it."""
    starts, codes, occurrence_starts, occurrences, values, free, counts, queue, totals, cap = rest
    values[code >> 1] = 1 - 2 * (code & 1)
    totals[ACTIVE] -= counts[code] + counts[code ^ 1] > 0
    for at in range(occurrence_starts[code], occurrence_starts[code + 1]):
        clause = occurrences[at]
        if not free[clause]:
            continue
        if starts[clause + 1] - starts[clause] <= cap:
            totals[LINKS] -= np.int64(free[clause]) * (free[clause] - 1)
        free[clause] = 0
        for place in range(starts[clause], starts[clause + 1]):
            other = codes[place]
            counts[other] -= 1
            if not counts[other] and not values[other >> 1]:
                totals[ACTIVE] -= counts[other ^ 1] == 0
                if pures and counts[other ^ 1]:
                    queue[totals[_TAIL]] = other ^ 1
                    totals[_TAIL] += 1
    for at in range(occurrence_starts[code ^ 1], occurrence_starts[(code ^ 1) + 1]):
        clause = occurrences[at]
        if not free[clause]:
            continue
        free[clause] -= 1
        if starts[clause + 1] - starts[clause] <= cap:
            totals[LINKS] -= 2 * np.int64(free[clause])
        if units and free[clause] == 1:
            for place in range(starts[clause], starts[clause + 1]):
                if not values[codes[place] >> 1]:
                    queue[totals[_TAIL]] = codes[place]
                    totals[_TAIL] += 1
