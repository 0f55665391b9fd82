"""A solver under one setting, run until it answers or has spent a budget of conflicts."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from satscope.formula.cnf import Formula
from satscope.solvers import learnts
from satscope.solvers.builtin import Builtin, loaded
from satscope.solvers.command import Command
from satscope.solvers.output import Answer
from satscope.solvers.runs import External, Solver, run_solver
from satscope.solvers.settings import RunLimits
from satscope.studies.tuning.minisat import ergo_options
from satscope.studies.tuning.space import Setting, Space, Value
from satscope.tables.schema import ANSWERS

_NO_BUDGET = 2**31 - 1
_FIRST_GUESS = 5e-6  # seconds a conflict
_MARGIN, _START_SECONDS = 1.2, 0.005


@dataclass(frozen=True)
class Attempt:
    """`status` is that of a solver's run, or `censored` if it was stopped past its `budget`.

    `spent_seconds` includes the tries that were stopped too early.
    """

    budget: int
    status: str
    conflicts: int
    cpu_seconds: float
    spent_seconds: float
    message: str | None = None

    def under(self, budget: int) -> "Attempt | None":
        """The run as it counts under a budget, or None if it was stopped too early to tell.

        One without an answer costs the whole budget, which is a lower bound.
        """
        if self.conflicts > budget and self.status in (*ANSWERS, "censored"):
            seconds = self.cpu_seconds * budget / self.conflicts
            spent = self.spent_seconds if budget == self.budget else seconds
            return Attempt(budget, "censored", budget, seconds, spent)
        if self.status == "censored":
            return None
        conflicts = self.conflicts if self.status in ANSWERS else budget
        return replace(self, budget=budget, conflicts=conflicts)


@dataclass(frozen=True)
class Tunable:
    """Ergo, or a `command` with `{flags}` and perhaps `{conflicts}`."""

    space: Space
    command: Command | None = None

    @classmethod
    def parse(cls, space: Space, line: str | None) -> "Tunable":
        placeholders = ("cnf", "model", "seed", "flags", "conflicts")
        return cls(space, Command.parse(line, placeholders) if line else None)

    def identity(self, setting: Setting) -> object:
        if self.command:
            return [self.command.identity, self.space.flags(setting)]
        return [learnts.VERSION, ergo_options(self.space.named(setting))]

    def configured(self, setting: Setting, budget: int | None = None) -> Solver:
        stop = _NO_BUDGET if budget is None else min(budget + 1, _NO_BUDGET)
        if not self.command:
            options = ergo_options(self.space.named(setting))
            return Builtin(partial(_load_ergo, options, budget and stop), learnts.VERSION)
        words: list[str] = []
        for word in self.command.words:
            words += self.space.flags(setting) if word == "{flags}" else [word]
        filled = tuple(word.replace("{conflicts}", str(stop)) for word in words)
        return External(Command(filled), interrupts=True)

    @property
    def counts_conflicts(self) -> bool:
        return not self.command or self.command.takes("conflicts")


def _load_ergo(
    options: dict[str, Value], stop: int | None, formula: Formula, _: int
) -> Callable[[], Answer]:
    solver = loaded("ergo", formula, options)
    solver.conf_budget(stop or -1)

    def solve() -> Answer:
        satisfiable = solver.solve_limited()
        model = np.array(solver.get_model() or [], np.int64) if satisfiable else None
        return Answer(satisfiable, model, solver.accum_stats())

    return solve


@dataclass
class Runner:
    """Runs on one formula.

    MiniSat has no limit on conflicts. It is interrupted after the time that the budget should take,
    and started again with more if it was short of it, so the outcome depends on conflicts alone.
    """

    formula: Formula
    solver: Tunable
    limits: RunLimits
    seconds_a_conflict: float = _FIRST_GUESS

    def run(self, setting: Setting, seed: int, budget: int) -> Attempt:
        solver, most = self.solver.configured(setting, budget), self.limits.cpu_seconds
        allowed, spent = most if self.solver.counts_conflicts else 0.0, 0.0
        while True:
            guess = _START_SECONDS + _MARGIN * budget * self.seconds_a_conflict
            allowed = min(most, max(guess, 2 * allowed))
            limits = self.limits.model_copy(update={"cpu_seconds": allowed})
            run = run_solver(self.formula, solver, limits, seed)
            conflicts, spent = run.counters.get("conflicts", 0), spent + run.cpu_seconds
            if conflicts > min(budget, 1000):
                self.seconds_a_conflict = run.cpu_seconds / conflicts
            if conflicts > budget and run.status in (*ANSWERS, "timeout", "crash"):
                status = run.status if run.status in ANSWERS else "censored"
                return Attempt(budget, status, conflicts, run.cpu_seconds, spent)
            if run.exceeded != "cpu_seconds" or allowed >= most:
                return Attempt(budget, run.status, conflicts, run.cpu_seconds, spent, run.message)
