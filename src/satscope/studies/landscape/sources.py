"""Where solutions come from: ASAT where it works, a CDCL solver elsewhere, or enumeration."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satscope.formula.cnf import Formula
from satscope.formula.simplify import Index
from satscope.solvers.asat import Asat
from satscope.solvers.builtin import loaded
from satscope.studies.landscape.clusters import Cluster
from satscope.studies.landscape.sizes import flood

_TRIAL_FLIPS, _ALL_FLIPS = 1e7, 1e9
_TRIAL_CONFLICTS, _ALL_CONFLICTS = 20_000, 2e6
_CONFLICTS_A_LITERAL = 5e-2  # what one call of the CDCL solver costs at the least, in conflicts


class UnsatisfiableError(Exception):
    pass


def solutions(
    formula: Formula, asat: Asat, effort: float, random: np.random.Generator
) -> Iterator[NDArray[np.bool_]]:
    """Solutions with a bias, until the budget is spent."""
    steps = max(1, int(_TRIAL_FLIPS * effort))
    for trial in (steps // 100, steps):
        if (found := asat.search(int(random.integers(2**62)), trial)) is not None:
            break
        with loaded("minisat22", formula) as solver:  # most formulas without a model end here
            _solve(solver, formula, _TRIAL_CONFLICTS * effort / 10)
    if found is None:
        yield from _by_random_phases(formula, effort, random)
        return
    while asat.flips < _ALL_FLIPS * effort:
        if found is not None:
            yield found[1:] > 0
        found = asat.search(int(random.integers(2**62)), steps)


def _by_random_phases(
    formula: Formula, effort: float, random: np.random.Generator
) -> Iterator[NDArray[np.bool_]]:
    left, variables = _ALL_CONFLICTS * effort, np.arange(1, formula.variables + 1)
    with loaded("minisat22", formula) as solver:
        while (allowed := left - solver.accum_stats()["conflicts"]) > 0:
            solver.set_phases((variables * random.choice([-1, 1], len(variables))).tolist())
            if (found := _solve(solver, formula, allowed)) is None:
                return
            yield found
            left -= _CONFLICTS_A_LITERAL * len(formula.literals)


def enumerate_clusters(formula: Formula, index: Index, limit: int) -> list[Cluster] | None:
    """Every cluster: solve, flood, forbid, and again. None past `limit` solutions or the budget."""
    clusters: list[Cluster] = []
    room = limit
    variables = np.arange(1, formula.variables + 1)
    with loaded("minisat22", formula) as solver:
        try:
            while (allowed := max(_TRIAL_CONFLICTS, limit) - solver.accum_stats()["conflicts"]) > 0:
                found = _solve(solver, formula, allowed)
                if found is None or room < 1 or (members := flood(index, found, room)) is None:
                    break
                clusters.append(Cluster.counted(members))
                room -= len(members)
                for clause in np.where(members, -variables, variables).tolist():
                    solver.add_clause(clause)
        except UnsatisfiableError:
            return clusters
    return None


def _solve(solver: Any, formula: Formula, conflicts: float) -> NDArray[np.bool_] | None:
    solver.conf_budget(max(1, int(conflicts)))
    answer = solver.solve_limited()
    if answer is False:
        raise UnsatisfiableError
    if answer is None:
        return None
    solution, model = np.zeros(formula.variables, np.bool_), np.array(solver.get_model(), np.int64)
    solution[: len(model)] = model[: formula.variables] > 0
    return solution
