"""Single branches of a DPLL search, for formulas whose clauses have two literals or more.

A variable is gone once it is assigned or all its clauses are satisfied. Work is literal visits.
"""

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Indices
from satscope.formula.simplify import Index, IndexArrays
from satscope.kernel import below, kernel, scramble

Counts = NDArray[np.int32]
# By clause: literals not false, literals true. By variable: unsatisfied clauses, those of them that
# are binary. Then the trail, the pending units, and the totals.
State = tuple[Counts, Counts, Counts, Counts, Indices, Indices, NDArray[np.int64]]
_ASSIGNED, _GONE, _WORK = range(3)
_MARK = 1 << 30  # taken off a variable's clause count while it is assigned
CANDIDATES = 10


def greedy_dive(index: Index, decisions: int, work: int) -> tuple[list[int], bool]:
    """The variables gone after each decision, and whether `work` covered all the look-ahead.

    Of the variables in most binary clauses, it sets the literal that removes most; once `work` is
    spent, just the first one. It ends early at a conflict or a model.
    """
    arrays, state = index.arrays, _state(index)
    totals, candidates = state[-1], np.empty(CANDIDATES + 1, np.int64)
    gone: list[int] = []
    complete = consistent = True
    while consistent and len(gone) < decisions and totals[_GONE] < index.variables:
        count = _most_binary(state[2], state[3], candidates)
        codes = [2 * variable + sign for variable in candidates[:count].tolist() for sign in (0, 1)]
        assigned, best, most = int(totals[_ASSIGNED]), codes[0], 0
        for code in codes:
            if not (complete := bool(totals[_WORK] < work)):
                break
            _decide(arrays, state, code)
            if totals[_GONE] > most:
                best, most = code, totals[_GONE]
            _backtrack(arrays, state, assigned)
        consistent = _decide(arrays, state, best)
        gone.append(int(totals[_GONE]))
    return gone, complete


def random_dives(index: Index, seed: int, dives: int, work: int) -> NDArray[np.int64]:
    """The variables gone when random decisions meet a conflict or a model; one dive at least."""
    order, depths = np.arange(index.variables, dtype=np.uint32), np.empty(dives, np.int64)
    return depths[: _dive(index.arrays, _state(index), order, seed, work, depths)]


def _state(index: Index) -> State:
    lengths, sizes = index.clauses.sizes, index.occurrences.sizes
    in_binary = index.clauses.items[np.repeat(lengths == 2, lengths)] >> 1
    return (
        lengths.astype(np.int32),
        np.zeros(len(lengths), np.int32),
        (sizes[::2] + sizes[1::2]).astype(np.int32),
        np.bincount(in_binary, minlength=index.variables).astype(np.int32),
        np.empty(index.variables, np.uint32),
        np.empty(len(lengths) + 1, np.uint32),
        np.zeros(3, np.int64),
    )


@kernel
def _decide(index: IndexArrays, state: State, decision: int) -> bool:
    """Set a literal and propagate units; False at a conflict."""
    starts, codes, occurrence_starts, occurrences = index
    unfalsified, true, live, binary, trail, pending, totals = state
    assigned, gone, work = totals[_ASSIGNED], totals[_GONE], totals[_WORK]
    pending[0], count, consistent = decision, 1, True
    while count and consistent:
        count -= 1
        code = pending[count]
        if live[code >> 1] < 0:
            continue
        live[code >> 1] -= _MARK
        trail[assigned] = code
        assigned += 1
        gone += 1
        work += occurrence_starts[(code | 1) + 1] - occurrence_starts[code & ~1]
        for place in range(occurrence_starts[code], occurrence_starts[code + 1]):
            clause = occurrences[place]
            true[clause] += 1
            if true[clause] == 1:
                work += starts[clause + 1] - starts[clause]
                for at in range(starts[clause], starts[clause + 1]):
                    variable = codes[at] >> 1
                    live[variable] -= 1
                    gone += live[variable] == 0
                    binary[variable] -= unfalsified[clause] == 2
        for place in range(occurrence_starts[code ^ 1], occurrence_starts[(code ^ 1) + 1]):
            clause = occurrences[place]
            unfalsified[clause] -= 1
            left = unfalsified[clause]
            if left <= 2 and not true[clause]:
                consistent &= left > 0
                work += starts[clause + 1] - starts[clause]
                for at in range(starts[clause], starts[clause + 1]):
                    binary[codes[at] >> 1] += np.int32(left == 2) - np.int32(left == 1)
                    if left == 1 and live[codes[at] >> 1] > 0:
                        pending[count] = codes[at]
                        count += 1
    totals[_ASSIGNED], totals[_GONE], totals[_WORK] = assigned, gone, work
    return consistent


@kernel
def _backtrack(index: IndexArrays, state: State, assigned: int) -> None:
    """Undo all but the first `assigned` literals of the trail."""
    starts, codes, occurrence_starts, occurrences = index
    unfalsified, true, live, binary, trail, _, totals = state
    back = totals[_ASSIGNED] - assigned
    for step in range(totals[_ASSIGNED] - 1, assigned - 1, -1):
        code = trail[step]
        for place in range(occurrence_starts[code ^ 1], occurrence_starts[(code ^ 1) + 1]):
            clause = occurrences[place]
            left = unfalsified[clause]
            unfalsified[clause] += 1
            if left <= 2 and not true[clause]:
                for at in range(starts[clause], starts[clause + 1]):
                    binary[codes[at] >> 1] -= np.int32(left == 2) - np.int32(left == 1)
        for place in range(occurrence_starts[code], occurrence_starts[code + 1]):
            clause = occurrences[place]
            true[clause] -= 1
            if not true[clause]:
                for at in range(starts[clause], starts[clause + 1]):
                    variable = codes[at] >> 1
                    back += live[variable] == 0
                    live[variable] += 1
                    binary[variable] += unfalsified[clause] == 2
        live[code >> 1] += _MARK
    totals[_ASSIGNED] = assigned
    totals[_GONE] -= back


@kernel
def _most_binary(live: Counts, binary: Counts, best: NDArray[np.int64]) -> int:
    """Rank the variables that are left into `best`, the lower first in a tie; return how many."""
    count, least = 0, -1
    for variable in range(len(live)):
        if binary[variable] > least and live[variable] > 0:
            at = count
            while at and binary[best[at - 1]] < binary[variable]:
                best[at] = best[at - 1]
                at -= 1
            best[at] = variable
            count += count < CANDIDATES
            least = binary[best[count - 1]] if count == CANDIDATES else -1
    return count


@kernel
def _dive(
    index: IndexArrays,
    state: State,
    order: Indices,
    seed: int,
    work: int,
    depths: NDArray[np.int64],
) -> int:
    """`order` is shuffled as far as each dive needs it. Returns the number of dives."""
    live, totals = state[2], state[6]
    stream, root = scramble(seed) >> 1, totals[_ASSIGNED]
    for dive in range(len(depths)):
        for at in range(len(order)):
            stream += 1
            word = scramble(stream)
            other = at + below(word, len(order) - at)
            order[at], order[other] = order[other], order[at]
            if live[order[at]] > 0 and not _decide(index, state, 2 * order[at] + (word >> 62)):
                break
        depths[dive] = totals[_GONE]
        if totals[_WORK] >= work:
            return dive + 1
        _backtrack(index, state, root)
    return len(depths)
