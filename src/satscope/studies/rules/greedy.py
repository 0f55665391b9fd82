"""Quick bounds on the terms of an exact fit: a greedy cover above, and lone examples below."""

import numpy as np
from numpy.typing import NDArray

from satscope.studies.rules.effort import Effort
from satscope.studies.rules.problem import Bits, Dnf, Problem, Term, packed

_CANDIDATES = 300
_ORDERS = 5


def greedy_cover(problem: Problem, most: int | None, effort: Effort) -> Dnf:
    """Terms that cover no negative example, until `most`, the deadline or an exact fit."""
    terms: list[Term] = []
    left = problem.positive.copy()
    while left.any() and len(terms) != most and not effort.late:
        terms.append(_grown(problem, packed(left), int(left.argmax())))
        left &= ~problem.cover(terms[-1])
    return problem.pruned(tuple(terms))


def lone_examples(problem: Problem, random: np.random.Generator, effort: Effort) -> list[int]:
    """Positive examples of which no two can share a term of an exact fit.

    They bound the terms from below, and giving each a term of its own breaks the symmetry.
    """
    examples = random.permutation(np.flatnonzero(problem.positive))[:_CANDIDATES]
    patterns = problem.holds[:, examples].T
    apart = np.zeros((len(examples), len(examples)), np.bool_)
    for at, pattern in enumerate(patterns):
        if effort.late:
            break
        apart[at, :at] = [not problem.consistent(pattern & other) for other in patterns[:at]]
    apart |= apart.T
    starts = np.argsort(-apart.sum(axis=1), kind="stable")[:_ORDERS]
    cliques = (_clique(apart, start) for start in starts)
    return [int(examples[at]) for at in max(cliques, key=len, default=[])]


def _clique(adjacent: NDArray[np.bool_], start: int) -> list[int]:
    members, rest = [start], np.flatnonzero(adjacent[start])
    while len(rest):
        members.append(rest[adjacent[np.ix_(rest, rest)].sum(axis=1).argmax()])
        rest = rest[adjacent[members[-1], rest]]
    return members


def _grown(problem: Problem, positives: Bits, seed: int) -> Term:
    """Add conditions that hold on `seed`, by Quinlan's FOIL gain, until no negative is left."""
    options = np.flatnonzero(problem.holds[:, seed])
    bits, negatives, term = problem.bits[options], problem.negatives, []
    while negatives.any():
        good, bad = _count(bits & positives), _count(bits & negatives)
        before = _count(positives) / _count(positives | negatives)
        gain = good * np.log(good / (good + bad) / before)
        best = np.where(bad < _count(negatives), gain, -np.inf).argmax()
        term.append(int(options[best]))
        positives, negatives = positives & bits[best], negatives & bits[best]
    return tuple(term)


def _count(bits: Bits) -> NDArray[np.int64]:
    return np.asarray(np.bitwise_count(bits).sum(axis=-1, dtype=np.int64))
