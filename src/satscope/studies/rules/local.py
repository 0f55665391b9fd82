"""Iterated local search for a DNF of at most K terms. It gives the SAT search a rule to beat.

A kick pushes a random condition into one or two terms, and regrows the last round a positive row.
The descent then puts the best condition, or none, in each place in turn.
"""

from typing import Any

import numpy as np

from satscope.kernel import below, count_ones, kernel, scramble
from satscope.studies.rules.effort import Effort
from satscope.studies.rules.problem import Dnf, Problem, packed
from satscope.studies.rules.settings import DnfSettings

_PLACES = 32  # of a term; each holds a condition, or -1
_PUSHED = 3  # a kick changes one of so many first places
_KICKS_A_START = 50
_WORDS_A_CALL = 1 << 21  # the clock is read after about so many words of conditions times kicks


def warm_up() -> None:
    """Compile or load the kernels."""
    row = packed(np.ones(1, np.bool_))
    _kick(row.reshape(1, 1), row, row, 0, np.full((1, _PLACES), -1, np.int64), 0, 0)


def local_search(
    problem: Problem, settings: DnfSettings, random: np.random.Generator, effort: Effort
) -> Dnf:
    rows = np.repeat(np.arange(len(problem.weights)), problem.weights)
    bits, positive = packed(problem.holds.take(rows, axis=1)), problem.positive[rows]
    table = bits, packed(positive), packed(~positive), problem.penalty
    terms = min(settings.terms or 1, int(problem.positive.sum()))
    step = max(1, _WORDS_A_CALL // (bits.size * terms))
    found: list[Dnf] = []
    for done in range(0, settings.kicks, _KICKS_A_START):
        places = np.full((terms, _PLACES), -1, np.int64)
        left = min(_KICKS_A_START, settings.kicks - done)
        while left > 0 and not effort.late:
            _kick(*table, places, min(step, left), int(random.integers(2**62)))
            left -= step
        dnf = (tuple(np.unique(term[term >= 0]).tolist()) for term in places)
        found.append(problem.pruned(tuple(filter(None, dnf))))
        if effort.late or not problem.score(found[-1]).cost:
            break
    return min(found, key=problem.score)


@kernel
def _kick(
    bits: Any, positive: Any, negative: Any, penalty: int, places: Any, kicks: int, seed: int
) -> None:
    """Improve `places` (int64, terms by places). Rows are bits; a term without any is unused."""
    trial, stakes = places.copy(), np.empty((2, len(positive)), np.uint64)
    best = _descend(bits, positive, negative, penalty, places, stakes)
    for kick in range(kicks):
        for at in range(places.size):
            trial.flat[at] = places.flat[at]
        luck = scramble(seed + kick)
        if luck & 1:
            _push(bits, positive, negative, trial, stakes, scramble(luck + 1))
        term, row = _push(bits, positive, negative, trial, stakes, scramble(luck))
        _refine(bits, penalty, trial[term], stakes, row, _PUSHED)
        worth = _descend(bits, positive, negative, penalty, trial, stakes)
        if worth >= best:
            best = worth
            for at in range(places.size):
                places.flat[at] = trial.flat[at]


@kernel
def _push(
    bits: Any, positive: Any, negative: Any, places: Any, stakes: Any, luck: int
) -> tuple[int, int]:
    """Give a random term, emptied or not, a condition that holds on a row that the others miss."""
    term, rows, more = below(luck, len(places)), 64 * len(positive), scramble(luck)
    if more >> 62:
        places[term, :] = -1
    _stakes(bits, positive, negative, places, term, stakes)
    row, condition = below(luck >> 31, rows), below(more, len(bits))
    for _ in range(rows):
        row = row if _has(stakes[0], row) else (row + 1) % rows
    for _ in range(len(bits)):
        condition = condition if _has(bits[condition], row) else (condition + 1) % len(bits)
    places[term, below(more >> 30, _PUSHED)] = condition
    return term, row


@kernel
def _has(words: Any, row: int) -> bool:
    return bool(words[row >> 6] >> np.uint64(row & 63) & np.uint64(1))


@kernel
def _descend(
    bits: Any, positive: Any, negative: Any, penalty: int, places: Any, stakes: Any
) -> int:
    """Go to a local optimum. Return its gain over the empty rule, less a trifle a literal."""
    worth = -(1 << 62)
    while True:
        for term in range(len(places)):
            if _length(places[term]):
                _stakes(bits, positive, negative, places, term, stakes)
                if _refine(bits, penalty, places[term], stakes, -1, 0) <= 0:
                    places[term, :] = -1
        _stakes(bits, positive, negative, places, -1, stakes)
        before, worth, literals = worth, 0, _length(places.reshape(-1))
        for word in range(len(positive)):
            worth += count_ones(stakes[1, word]) - count_ones(stakes[0, word])
        worth = (worth - penalty * literals) * places.size - literals
        if worth <= before:
            return int(worth)


@kernel
def _refine(bits: Any, penalty: int, term: Any, stakes: Any, row: int, first: int) -> int:
    """Fill each place, from `first` round, with its best condition. Return the term's net gain.

    With a `row` of 0 or more, only conditions that hold on it are tried.
    """
    rest, gain, may_grow = stakes.copy(), 0, True
    for step in range(len(term)):
        place = (first + step) % len(term)
        if term[place] < 0 and not may_grow:
            continue
        held, term[place], gain = term[place], -1, 0
        for word in range(bits.shape[1]):
            cover = _cover(bits, term, word)
            rest[0, word], rest[1, word] = stakes[0, word] & cover, stakes[1, word] & cover
            gain += count_ones(rest[0, word]) - count_ones(rest[1, word])
        for condition in range(len(bits)):
            if row < 0 or _has(bits[condition], row):
                net = -penalty
                for word in range(bits.shape[1]):
                    net += count_ones(rest[0, word] & bits[condition, word])
                    net -= count_ones(rest[1, word] & bits[condition, word])
                if net > gain:
                    gain, term[place] = net, condition
        gain -= penalty * (_length(term) - (term[place] >= 0))
        may_grow = may_grow and (held >= 0 or term[place] >= 0)
    return gain


@kernel
def _stakes(bits: Any, positive: Any, negative: Any, places: Any, term: int, stakes: Any) -> None:
    """The positive and the negative rows that no term but `term` covers."""
    for word in range(len(positive)):
        stakes[0, word], stakes[1, word] = positive[word], negative[word]
    for other in range(len(places)):
        if other != term and _length(places[other]):
            for word in range(len(positive)):
                missed = ~_cover(bits, places[other], word)
                stakes[0, word] &= missed
                stakes[1, word] &= missed


@kernel
def _cover(bits: Any, term: Any, word: int) -> Any:
    cover = ~np.uint64(0)
    for condition in term:
        if condition >= 0:
            cover &= bits[condition, word]
    return cover


@kernel
def _length(term: Any) -> int:
    length = 0
    for condition in term:
        length += condition >= 0
    return length
