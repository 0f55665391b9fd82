"""What the loop is compared with: chance, greedy sweeps, ASAT, and CDCL on a conflict budget."""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satscope.formula.cnf import Formula
from satscope.formula.simplify import Assignment, Index, IndexArrays, restricted, selected
from satscope.kernel import kernel, scramble
from satscope.solvers.asat import Asat
from satscope.solvers.builtin import loaded
from satscope.studies.decomposition.solving import score, with_phases

_FIRST_STEPS = 256


def greedy(formula: Formula, sweeps: int, seed: int = 0) -> Assignment:
    """From a random start, flip each variable in turn unless that makes more clauses false."""
    false = np.empty(formula.variables, np.uint8)
    _draw(false, seed)
    if sweeps:
        _sweep(Index.of(restricted(formula)).arrays, false, sweeps)
    return _as_assignment(false)


def asat_within(formula: Formula, seconds: float, seed: int = 0) -> dict[str, Any]:
    """The score of ASAT's walk of `seconds` CPU time, and its `steps`. Its indexing is free.

    The walk is repeated at up to twice the length until it takes that long, and the best end
    point counts. Only the last walk is charged.
    """
    walkable = selected(formula, formula.lengths > 0)
    walker, steps, scores = Asat(walkable), _FIRST_STEPS, []
    while True:
        start = time.thread_time()
        _, values = walker.walk(seed, steps)
        walking = time.thread_time() - start
        scores.append(score(formula, values))
        solved = scores[-1]["unsatisfied"] == formula.clauses - walkable.clauses
        if solved or walking >= seconds:
            best = min(scores, key=lambda scored: scored["unsatisfied"])
            return best | {"seconds": walking, "steps": steps}
        steps = int(steps * min(2, 1.05 * seconds / max(walking, 1e-9)))


def cdcl_from(formula: Formula, phases: Assignment, conflicts: int) -> dict[str, Any]:
    """CaDiCaL's answer within a budget, the conflicts that it took, and its CPU time."""
    with loaded("cadical300", with_phases(formula, phases)) as solver:
        solver.conf_budget(conflicts)
        start = time.thread_time()
        satisfiable = solver.solve_limited()
        seconds = time.thread_time() - start
        spent = min(conflicts, solver.accum_stats()["conflicts"])
        model = np.array(solver.get_model() or [], np.int64)
    answer = "unknown" if satisfiable is None else "unsat"
    if satisfiable:
        values = phases.copy()
        values[-model[model < 0]] *= -1
        answer = "wrong" if score(formula, values)["unsatisfied"] else "sat"
    return {"status": answer, "conflicts": spent, "seconds": seconds}


def _as_assignment(false: NDArray[np.uint8]) -> Assignment:
    return np.append(np.int8(0), 1 - 2 * false.view(np.int8))


@kernel
def _draw(false: NDArray[np.uint8], seed: int) -> None:
    stream = scramble(seed) >> 1
    for variable in range(len(false)):
        false[variable] = scramble(stream + variable) & 1


@kernel
def _sweep(index: IndexArrays, false: NDArray[np.uint8], sweeps: int) -> None:
    starts, _, bounds, clauses = index
    trues = np.zeros(len(starts) - 1, np.uint32)
    for variable in range(len(false)):
        true = 2 * variable + false[variable]
        for at in range(bounds[true], bounds[true + 1]):
            trues[clauses[at]] += 1
    for _sweep_number in range(sweeps):
        for variable in range(len(false)):
            true, change = 2 * variable + false[variable], 0
            for at in range(bounds[true], bounds[true + 1]):
                change += trues[clauses[at]] == 1
            for at in range(bounds[true ^ 1], bounds[(true ^ 1) + 1]):
                change -= trues[clauses[at]] == 0
            if change <= 0:
                false[variable] ^= 1
                for at in range(bounds[true], bounds[true + 1]):
                    trues[clauses[at]] -= 1
                for at in range(bounds[true ^ 1], bounds[(true ^ 1) + 1]):
                    trues[clauses[at]] += 1
