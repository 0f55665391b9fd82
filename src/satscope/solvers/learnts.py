"""The clauses that a CDCL solver has learnt after a number of conflicts.

The solver is PySAT's Ergo with MiniSat 2.2's heuristics. Its DRUP proof holds exactly one lemma a
conflict and nothing from inprocessing, and a smaller budget gives a prefix of the same search.
"""

from dataclasses import dataclass

import numpy as np
import pysat
from numpy.typing import NDArray

from satscope.formula.cnf import Formula
from satscope.formula.dimacs import parse_dimacs
from satscope.formula.generators.dice import Dice
from satscope.formula.simplify import selected
from satscope.solvers.builtin import loaded

VERSION = f"Ergo as MiniSat 2.2 (PySAT {pysat.__version__})"


@dataclass(frozen=True)
class Learnts:
    clauses: Formula  # one a conflict, in order
    alive: NDArray[np.bool_]  # which of them the solver has not deleted


def learn(formula: Formula, conflicts: int) -> Learnts | None:
    """None if the solver finishes within that many conflicts."""
    if not conflicts:
        return Learnts(Formula.from_clauses([], formula.variables), np.empty(0, np.bool_))
    with loaded("ergo", formula, {"emulate": "m2.2"}, with_proof=True) as solver:
        loading = len(solver.get_proof())
        solver.conf_budget(conflicts + 1)
        if solver.solve_limited() is not None and solver.accum_stats()["conflicts"] <= conflicts:
            return None
        lines = solver.get_proof()[loading:]
    is_lemma = np.array([not line.startswith("d") for line in lines])
    end = np.flatnonzero(is_lemma)[conflicts - 1] + 1
    text = "\n".join([f"p cnf {formula.variables} {end}", *lines[:end]]).replace("\nd", "\n")
    steps, is_lemma = parse_dimacs(text.encode()), is_lemma[:end]
    return Learnts(selected(steps, is_lemma), ~_deleted_later(steps, is_lemma)[is_lemma])


def _deleted_later(steps: Formula, is_lemma: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Whether the next step with the same set of literals, by a 64-bit hash, is a deletion."""
    salts = Dice("literals").words(2 * steps.variables + 1).view(np.uint64)
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum(salts[steps.literals])))
    hashes = np.diff(sums[steps.starts])
    order = np.argsort(hashes, kind="stable")
    deleted = np.zeros(len(order), np.bool_)
    deleted[order[:-1]] = (hashes[order[:-1]] == hashes[order[1:]]) & ~is_lemma[order[1:]]
    return deleted
