"""Short runs of two greedy local searches, GSAT and SAPS, and how each run went.

Both flip a variable that lowers the weight of the unsatisfied clauses most, at random in a tie.
GSAT's weights are equal, and it flips even if no flip helps. There SAPS mostly scales the weights
of the unsatisfied clauses up, and now and then smooths all weights towards their mean.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satscope.arrays import Integers
from satscope.csr import Indices
from satscope.formula.simplify import Index, IndexArrays
from satscope.kernel import below, kernel, scramble

MIN_RUNS = 3
_SCALE, _KEEP, _SMOOTH_PERCENT, _WALK_PERCENT = 1.3, 0.8, 5, 1
_UNIT, _HEAVY = 1 << 10, 1 << 30  # weights are integers, so that scores never drift
_TRUE, _CRITICAL = 0, 1  # a clause's true literals: their number, and the XOR of their variables
_SCORE, _TIES = 0, 1  # a node's best score, and how many variables below it have that score


@dataclass(frozen=True)
class Runs:
    """By run: the unsatisfied clauses at three moments, and the steps taken until the last two."""

    start: Integers
    first_minimum: Integers
    first_minimum_step: Integers
    best: Integers
    best_step: Integers


def descents(index: Index, saps: bool, patience: int, seed: int, runs: int, work: int) -> Runs:
    """Search from random starts until `runs` or `work`, in literal visits, are used up.

    A run ends at a model, `patience` steps after its best, or with a `MIN_RUNS`th of the work.
    It may take twice that to reach its first local minimum.
    """
    clauses, variables = len(index.clauses), index.variables
    state = (
        np.empty(variables, np.uint8),
        np.empty((clauses, 2), np.uint32),
        np.empty(clauses, np.int32),
        np.ones((2 * variables, 2), np.int64),
    )
    arrays, lists, share = index.arrays, np.empty((2, clauses + 1), np.uint32), work // MIN_RUNS
    rows: list[list[int]] = []
    while len(rows) < MIN_RUNS or (len(rows) < runs and work > 0):
        spent, *row = _run(arrays, *state, lists, saps, patience, seed << 32 | len(rows), share)
        work -= spent
        rows.append(row)
    return Runs(*np.array(rows).T)


@kernel
def _run(
    index: IndexArrays,
    false: NDArray[np.uint8],
    support: Indices,
    weights: NDArray[np.int32],
    tree: Integers,
    lists: Indices,
    saps: bool,
    patience: int,
    seed: int,
    limit: int,
) -> tuple[int, int, int, int, int, int]:
    """Returns the work and the fields of `Runs`. `tree` is a tournament: 1 is its root."""
    starts, codes, occurrence_starts, occurrences = index
    unsatisfied, place, variables = lists[0], lists[1], len(false)
    stream = scramble(seed) >> 1
    for variable in range(variables):
        false[variable] = scramble(stream - 1 - variable) & 1
    energy = 0
    for clause in range(len(weights)):
        true = critical = 0
        for at in range(starts[clause], starts[clause + 1]):
            holds = false[codes[at] >> 1] == codes[at] & 1
            true, critical = true + holds, critical ^ holds * (codes[at] >> 1)
        support[clause, _TRUE], support[clause, _CRITICAL], weights[clause] = true, critical, _UNIT
        unsatisfied[energy], place[clause] = clause, energy
        energy += true == 0
    _score(starts, codes, support, weights, tree)
    start = best = minimum = energy
    step = best_step = minimum_step = 0
    work, descending = len(codes), True
    while energy and step - best_step < patience and (work < limit << descending or not step):
        word, stuck = scramble(stream + step), tree[1, _SCORE] <= 0
        step += 1
        descending &= not stuck
        if not (saps and stuck):
            node, tie = 1, below(word, tree[1, _TIES])
            while node < variables:
                node *= 2
                ties = tree[node, _TIES] * (tree[node, _SCORE] == tree[1, _SCORE])
                node, tie = node + (tie >= ties), tie - ties * (tie >= ties)
            variable = node - variables
        elif (word >> 32) % 100 < _WALK_PERCENT:
            variable = below(word, variables)
        else:
            heaviest = 0
            for rank in range(energy):
                clause = unsatisfied[rank]
                gain = int(weights[clause] * (_SCALE - 1)) + 1
                weights[clause] += gain
                heaviest = max(heaviest, weights[clause])
                work += starts[clause + 1] - starts[clause]
                for at in range(starts[clause], starts[clause + 1]):
                    _add(tree, np.int64(codes[at] >> 1), gain)
            if heaviest > _HEAVY or below(word, 100) < _SMOOTH_PERCENT:
                _smooth(weights, _UNIT if heaviest > _HEAVY else 1)
                _score(starts, codes, support, weights, tree)
                work += len(weights) + variables
            continue
        code = 2 * variable + 1 - false[variable]
        false[variable] ^= 1
        for side in range(2):  # the clauses that gain a true literal, then those that lose one
            sign = 1 - 2 * side
            for rank in range(occurrence_starts[code ^ side], occurrence_starts[(code ^ side) + 1]):
                clause = occurrences[rank]
                others, before = support[clause, _TRUE] - side, support[clause, _CRITICAL]
                support[clause, _TRUE] += sign
                support[clause, _CRITICAL] = before ^ variable
                work += 1
                if others == 1:
                    _add(tree, before ^ variable * side, sign * weights[clause])
                elif others == 0:
                    work += starts[clause + 1] - starts[clause]
                    for at in range(starts[clause], starts[clause + 1]):
                        other = np.int64(codes[at] >> 1)
                        _add(tree, other, -sign * weights[clause] * (1 + (other == variable)))
                    if side:
                        unsatisfied[energy], place[clause] = clause, energy
                    else:
                        last = unsatisfied[energy - 1]
                        unsatisfied[place[clause]], place[last] = last, place[clause]
                    energy -= sign
        if descending:
            minimum, minimum_step = energy, step
        if energy < best:
            best, best_step = energy, step
    return work, start, minimum, minimum_step, best, best_step


@kernel
def _score(
    starts: Indices, codes: Indices, support: Indices, weights: NDArray[np.int32], tree: Integers
) -> None:
    """A variable's score is the weight that its flip would satisfy, less what it would break."""
    variables = len(tree) >> 1
    for variable in range(variables):
        tree[variables + variable, _SCORE] = 0
    for clause in range(len(weights)):
        if support[clause, _TRUE] == 1:
            tree[variables + support[clause, _CRITICAL], _SCORE] -= weights[clause]
        elif support[clause, _TRUE] == 0:
            for at in range(starts[clause], starts[clause + 1]):
                tree[variables + (codes[at] >> 1), _SCORE] += weights[clause]
    for node in range(variables - 1, 0, -1):
        _replay(tree, np.uint64(node))


@kernel
def _add(tree: Integers, variable: np.int64, change: int) -> None:
    node = np.uint64((len(tree) >> 1) + variable)
    tree[node, _SCORE] += change
    while node > 1 and _replay(tree, node := node >> np.uint64(1)):
        pass


@kernel
def _replay(tree: Integers, node: np.uint64) -> bool:
    """Recompute a node from its children; whether that changed it."""
    left, right = node + node, node + node + np.uint64(1)
    score = max(tree[left, _SCORE], tree[right, _SCORE])
    ties = tree[left, _TIES] * (tree[left, _SCORE] == score)
    ties += tree[right, _TIES] * (tree[right, _SCORE] == score)
    changed: bool = (score != tree[node, _SCORE]) | (ties != tree[node, _TIES])
    tree[node, _SCORE], tree[node, _TIES] = score, ties
    return changed


@kernel
def _smooth(weights: NDArray[np.int32], divisor: int) -> None:
    total = 0
    for weight in weights:
        total += weight
    shared = (1 - _KEEP) * total / len(weights)
    for clause in range(len(weights)):
        weights[clause] = np.int64((_KEEP * weights[clause] + shared) / divisor) + 1
