"""The least cost by core-guided MaxSAT: each example is a soft clause for PySAT's RC2."""

from typing import Any

from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

from satscope.studies.rules.effort import SOLVER, Effort
from satscope.studies.rules.encoding import DnfEncoding
from satscope.studies.rules.problem import Dnf, Problem


class _BudgetedRC2(RC2):  # type: ignore[misc]
    """RC2 has no budget of its own, but all of its solving goes through one method."""

    def __init__(self, formula: WCNF, effort: Effort, until: float) -> None:
        super().__init__(formula, SOLVER, exhaust=True)
        self._effort, self._until = effort, until

    def _call_oracle(self, assumptions: Any = (), expect_interrupt: bool = False) -> bool:
        return self._effort.solve(self.oracle, self._until, assumptions)


def cheapest(problem: Problem, terms: int, effort: Effort, allowance: float) -> Dnf:
    """A DNF of the least cost, if `allowance` conflicts are enough to prove it so."""
    formula = WCNF()
    encoding = DnfEncoding(problem, terms, formula.hard.append, effort)
    for literal, weight in encoding.add_excused_examples().items():
        formula.append([-literal], weight)
    formula.nv = encoding.top
    with _BudgetedRC2(formula, effort, effort.work + allowance) as solver:
        try:
            return encoding.decode(solver.compute())
        finally:
            clauses = sum(len(counter.cnf.clauses) for counter in set(solver.tobj.values()))
            effort.note_size(solver.pool.top - formula.nv, clauses)
