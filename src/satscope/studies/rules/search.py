"""The best DNF: the least cost, then the fewest terms, then the fewest literals.

Each of the three is found by bisection between a proved bound and the best rule so far. A question
that outlasts its allowance is passed over, so that easier ones still improve the rule, and is
asked again in the next round with a larger allowance.
"""

from contextlib import suppress
from functools import cached_property

import numpy as np
from pysat.solvers import Solver

from satscope.studies.rules.cardinality import CARDINALITIES
from satscope.studies.rules.effort import SOLVER, Effort, SpentError, TooLargeError, UndecidedError
from satscope.studies.rules.encoding import DnfEncoding
from satscope.studies.rules.greedy import greedy_cover, lone_examples
from satscope.studies.rules.maxsat import cheapest
from satscope.studies.rules.problem import Dnf, Problem
from satscope.studies.rules.settings import DnfSettings

COST, TERMS, LITERALS = STAGES = range(3)
_FIRST_ALLOWANCE = 10_000
_GROWTH = 4
_EXAMPLES_AT_ONCE = 8


class Search:
    """`best` is always a usable rule."""

    def __init__(self, problem: Problem, settings: DnfSettings, effort: Effort) -> None:
        self._problem, self._settings, self._effort = problem, settings, effort
        self._random = np.random.default_rng(settings.seed)
        self._needed: list[int] = []  # the examples that have refuted a candidate for an exact fit
        self._floors = [0, 0, 0]  # each is proved of the rules that tie in the earlier stages
        self.best: Dnf = ()
        self.score = problem.score(())
        self._offer(((),))

    def proved(self, stage: int) -> bool:
        """Whether the best rule is optimal in this stage and those before it."""
        return all(self._floors[each] >= self.score[each] for each in range(stage + 1))

    def guess(self) -> None:
        """Start from what heuristics find."""
        problem, settings, effort = self._problem, self._settings, self._effort
        kicking = settings.terms and settings.kicks and len(problem.holds)
        if not problem.penalty:
            share = effort.half_the_time() if kicking else effort
            self._offer(greedy_cover(problem, settings.terms, share))
        if kicking and self.score.cost and not effort.late:
            with effort.off_the_clock():
                from satscope.studies.rules import local

                local.warm_up()
            self._offer(local.local_search(problem, settings, self._random, effort))

    def run(self, last: int = LITERALS) -> None:
        """Search until the stages up to `last` are proved or the budget is spent."""
        allowance, undecided = _FIRST_ALLOWANCE, True
        with suppress(SpentError):
            while undecided and not self.proved(last):
                before, undecided = self.score, False
                for stage in STAGES[: last + 1]:
                    share = allowance if self.proved(stage - 1) else allowance // _GROWTH**2
                    undecided |= self._settle(stage, share)
                undecided |= self.score != before
                allowance *= _GROWTH

    def _settle(self, stage: int, allowance: int) -> bool:
        """Work on one stage, and tell whether a larger allowance might get further."""
        self._effort.charge()
        if stage == TERMS and self._is_exact(self.score.cost) and self.score.terms > 1:
            self._floors[TERMS] = max(self._floors[TERMS], len(self._lone))
        low, undecided = self._floors[stage], False
        while low < self.score[stage]:
            bound = (low + self.score[stage] - 1) // 2
            try:
                if stage == COST and self._settings.method == "maxsat":
                    bound = self.score.cost
                    self._offer(cheapest(self._problem, self._terms, self._effort, allowance))
                    self._floors[COST] = self.score.cost
                elif (found := self._find(stage, bound, allowance)) is not None:
                    self._offer(found)
                    continue
                else:
                    self._floors[stage] = bound + 1
            except UndecidedError:
                undecided = True
            except TooLargeError:
                break
            low = bound + 1
        return undecided

    def _find(self, stage: int, bound: int, allowance: int) -> Dnf | None:
        """A rule that ties with the best before `stage` and is within `bound` there, if any."""
        problem, effort = self._problem, self._effort
        cost = bound if stage == COST else self.score.cost
        terms = (self._terms, bound, self.score.terms)[stage]
        exact, counter = self._is_exact(cost), CARDINALITIES[self._settings.encoding]
        if not terms or (exact and len(self._lone) > terms):
            return None  # the rule without terms was the first to be scored
        with Solver(name=SOLVER) as solver:
            encoding = DnfEncoding(problem, terms, solver.solver.add_clause, effort)
            if exact:
                for term, example in enumerate(self._lone):
                    encoding.anchor(term, example)
            else:
                effort.note_size(*encoding.at_most(encoding.add_excused_examples(), cost, counter))
            if stage == LITERALS:
                encoding.at_most(dict.fromkeys(encoding.chosen, 1), bound, counter)
            pending, until = self._needed if exact else [], effort.work + allowance
            while True:
                effort.admit(terms * len(problem.sizes) * len(self._needed) * exact)
                for example in pending:
                    encoding.add_example(example)
                if not effort.solve(solver, until):
                    return None
                found = encoding.decode(solver.get_model())
                if not (exact and (pending := self._refuting(found))):
                    return found
                self._needed += pending

    def _refuting(self, candidate: Dnf) -> list[int]:
        wrong = np.flatnonzero(self._problem.wrong(candidate))
        return list(self._random.permutation(wrong)[:_EXAMPLES_AT_ONCE])

    def _offer(self, dnf: Dnf) -> None:
        dnf = self._problem.pruned(dnf)
        if (score := self._problem.score(dnf)) < self.score:
            improved = next(stage for stage in STAGES if score[stage] < self.score[stage])
            self._floors[improved + 1 :] = [0] * (LITERALS - improved)
            self.best, self.score = dnf, score

    def _is_exact(self, cost: int) -> bool:
        return not cost and not self._problem.penalty

    @property
    def _terms(self) -> int:
        return self._settings.terms or int(self._problem.positive.sum())

    @cached_property
    def _lone(self) -> list[int]:
        return lone_examples(self._problem, self._random, self._effort)
