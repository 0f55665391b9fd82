"""A small CDCL search whose budget counts literal visits, which PySAT's solvers cannot do.

It has watched literals, first-UIP clauses with local minimisation, move-to-front decisions, saved
phases, and restarts by moving averages of the glue. It is too short-lived to delete clauses.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satscope.arrays import Integers
from satscope.csr import Indices, Rows
from satscope.formula.simplify import Index
from satscope.kernel import kernel

_NONE = 0xFFFFFFFF
_FAST, _SLOW, _MARGIN, _SHORTEST_RUN = 1 / 32, 1 / 4096, 1.1, 2
_GOING, _SATISFIABLE, _UNSATISFIABLE = range(3)


@dataclass(frozen=True)
class Learning:
    clauses: Rows  # of literal codes, one a conflict
    restarts: Indices  # for each of them, how many restarts came before it
    satisfiable: bool | None


def learning(index: Index, conflicts: int, work: int) -> Learning:
    """Search until either budget is spent. Every clause must have two literals or more."""
    given, variables, literals = len(index.clauses), index.variables, len(index.clauses.items)
    room = min(min(conflicts * variables, work // 8) + variables + 1, _NONE - literals)
    starts = np.concatenate((index.clauses.starts, np.empty(conflicts, np.uint32)))
    codes = np.empty(literals + room, np.uint32)
    codes[:literals] = index.clauses.items
    # Node `variables` closes the ring of the decision queue, in which variable 0 is the newest.
    ring = np.arange(variables + 1, dtype=np.uint32)
    restarts = np.empty(conflicts, np.uint32)
    learnt, answer = _search(
        (starts, codes, np.full(len(starts), 2, np.uint32)),
        (np.full(2 * variables, _NONE, np.uint32), np.empty(2 * len(starts), np.uint32)),
        (np.roll(ring, -1), np.roll(ring, 1), -ring.astype(np.int64)),
        np.zeros(2 * variables + 2, np.int8),
        np.zeros((8, variables + 1), np.uint32),
        restarts,
        work,
    )
    ends = starts[given : given + learnt + 1]
    clauses = Rows(ends - ends[0], codes[ends[0] : ends[-1]])
    return Learning(clauses, restarts[:learnt], (None, True, False)[answer])


@kernel
def _search(
    clauses: tuple[Indices, Indices, Indices],
    watches: tuple[Indices, Indices],
    queue: tuple[Indices, Indices, Integers],
    values: NDArray[np.int8],
    rows: Indices,
    restarts: Indices,
    work: int,
) -> tuple[int, int]:
    """Returns the number of learnt clauses and the answer. `values` is by literal code.

    Watch 2c + k is on the kth literal of clause c. Those on one literal form a linked list.
    """
    starts, codes, resume = clauses
    first_watch, next_watch = watches
    older, newer, stamps = queue
    trail, levels, reasons, phases = rows[0], rows[1], rows[2], rows[3]
    seen, met, level_seen, level_starts = rows[4], rows[5], rows[6], rows[7]
    variables, given = len(first_watch) >> 1, len(starts) - 1 - len(restarts)
    assigned = head = level = learnt = watched = restart = run = stamp = cursor = 0
    fast = slow = 0.0
    while work > 0 and learnt < len(restarts) and starts[given + learnt] + variables < len(codes):
        while watched < 2 * (given + learnt):
            if starts[(watched >> 1) + 1] - starts[watched >> 1] > 1:
                code = codes[starts[watched >> 1] + (watched & 1)]
                next_watch[watched], first_watch[code] = first_watch[code], watched
            watched += 1

        conflict = -1
        while head < assigned and conflict < 0:
            false = trail[head] ^ 1
            phases[false >> 1] = false & 1
            head += 1
            watch, first_watch[false] = first_watch[false], _NONE
            while watch != _NONE:
                clause, following, code = watch >> 1, next_watch[watch], false
                begin = np.int64(starts[clause])
                mine, other = begin + (watch & 1), codes[begin + 1 - (watch & 1)]
                work -= 1
                if values[other] <= 0 and conflict < 0:
                    size, at = starts[clause + 1] - begin, resume[clause]
                    for _ in range(size - 2):
                        work -= 1
                        if values[codes[begin + at]] >= 0:
                            code = codes[begin + at]
                            codes[mine], codes[begin + at], resume[clause] = code, false, at
                            break
                        at = at + 1 if at + 1 < size else 2
                    if code == false and values[other]:
                        conflict = np.int64(clause)  # type: ignore[assignment]
                    elif code == false:
                        values[other], values[other ^ 1], trail[assigned] = 1, -1, other
                        levels[other >> 1], reasons[other >> 1] = level, clause
                        assigned += 1
                next_watch[watch], first_watch[code] = first_watch[code], watch
                watch = following

        target, code, reason = level, -1, _NONE
        if conflict >= 0:
            if not level:
                return learnt, _UNSATISFIABLE
            reason, mark = given + learnt, learnt + 1
            count, visits = _analyse(starts, codes, rows, conflict, assigned, reason)
            work -= visits
            glue, target, code = 1, 0, codes[starts[reason]]
            for at in range(starts[reason] + 1, starts[reason + 1]):
                height = levels[codes[at] >> 1]
                glue += level_seen[height] != mark
                level_seen[height] = mark
                if height > target:
                    target = height
                    codes[at], codes[starts[reason] + 1] = codes[starts[reason] + 1], codes[at]
            for at in range(count - 1, -1, -1):
                moved = met[at]
                older[newer[moved]], newer[older[moved]] = older[moved], newer[moved]
                older[moved], newer[moved] = older[variables], variables
                newer[older[moved]] = older[variables] = moved
                stamp += 1
                stamps[moved], seen[moved] = stamp, 0
            restarts[learnt], learnt, run = restart, mark, run + 1
            fast += (glue - fast) * max(_FAST, 1 / learnt)
            slow += (glue - slow) * max(_SLOW, 1 / learnt)
        elif assigned == variables:
            return learnt, _SATISFIABLE
        elif run >= _SHORTEST_RUN and fast > _MARGIN * slow:
            target, restart, run = 0, restart + 1, 0
        else:
            while values[2 * cursor]:
                cursor = older[cursor]
                work -= 1
            level_starts[level], code = assigned, 2 * cursor + 1 - phases[cursor]
            target = level = level + 1

        while level > target and assigned > level_starts[target]:
            head = assigned = assigned - 1
            undone = trail[assigned]
            values[undone] = values[undone ^ 1] = 0
            if stamps[undone >> 1] > stamps[cursor]:
                cursor = np.int64(undone >> 1)  # type: ignore[assignment]
            work -= 1
        level = target
        if code >= 0:
            values[code], values[code ^ 1], trail[assigned] = 1, -1, code
            levels[code >> 1], reasons[code >> 1] = level, reason
            assigned += 1
    return learnt, _GOING


@kernel
def _analyse(
    starts: Indices, codes: Indices, rows: Indices, conflict: int, assigned: int, new: int
) -> tuple[int, int]:
    """Write clause `new`, its asserting literal first. Returns the variables met, and the work.

    Those variables are left marked in `seen` and listed in `met`.
    """
    trail, levels, reasons, phases = rows[0], rows[1], rows[2], rows[3]
    seen, met = rows[4], rows[5]
    level, end = levels[trail[assigned - 1] >> 1], np.int64(starts[new]) + 1
    clause, count, unresolved, work = conflict, 0, 0, 0
    while True:
        work += starts[clause + 1] - starts[clause]
        for at in range(starts[clause], starts[clause + 1]):
            variable = codes[at] >> 1
            if levels[variable] and not seen[variable]:
                seen[variable], met[count] = 1, variable
                count += 1
                unresolved += levels[variable] == level
        assigned -= 1
        while not seen[trail[assigned] >> 1]:
            assigned -= 1
        unresolved -= 1
        if not unresolved:
            break
        clause = reasons[trail[assigned] >> 1]
    codes[starts[new]] = trail[assigned] ^ 1
    for rank in range(count):
        variable = met[rank]
        if levels[variable] == level:
            continue
        clause = reasons[variable]
        needed = clause == _NONE
        if not needed:
            work += starts[clause + 1] - starts[clause]
            for at in range(starts[clause], starts[clause + 1]):
                needed |= (levels[codes[at] >> 1] > 0) & (seen[codes[at] >> 1] == 0)
        codes[end] = 2 * variable + phases[variable]
        end += needed
    starts[new + 1] = end
    return count, work
