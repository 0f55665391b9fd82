"""What a search may spend and has spent. Work is counted in conflicts; the clock is optional."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import pysolvers  # type: ignore[import-not-found]

SOLVER = "cadical195"
MAX_CLAUSES = 3_000_000  # of one encoding, for the sake of memory
_CLAUSES_A_CONFLICT = 25  # writing so many clauses is charged as one conflict
_LEAST_A_CALL = 10
_SLICE = 2000


class SpentError(Exception):
    """The budget is used up."""


class UndecidedError(Exception):
    """One question was too hard for its share of the budget."""


class TooLargeError(Exception):
    """An encoding would not fit in the budget or in memory."""


@dataclass
class Effort:
    """`variables` and `clauses` are those of the largest constraint on the cost."""

    budget: float = math.inf
    deadline: float = math.inf
    work: float = 0
    calls: int = 0
    conflicts: int = 0
    variables: int = 0
    clauses: int = 0

    @property
    def late(self) -> bool:
        return time.monotonic() > self.deadline

    def half_the_time(self) -> "Effort":
        return Effort(deadline=(time.monotonic() + self.deadline) / 2)

    @contextmanager
    def off_the_clock(self) -> Iterator[None]:
        start = time.monotonic()
        yield
        self.deadline += time.monotonic() - start

    def charge(self, work: float = 0, clauses: int = 0) -> None:
        self.work += work + clauses / _CLAUSES_A_CONFLICT
        if self.work >= self.budget or self.late:
            raise SpentError

    def admit(self, clauses: float) -> None:
        if clauses > min(MAX_CLAUSES, (self.budget - self.work) * _CLAUSES_A_CONFLICT):
            raise TooLargeError

    def note_size(self, variables: int, clauses: int) -> None:
        self.clauses, self.variables = max((self.clauses, self.variables), (clauses, variables))

    def solve(self, solver: Any, until: float, assumptions: Any = ()) -> bool:
        """Solve in slices, looking at the clock between them, while `work` is below `until`."""
        self.calls += 1
        while (allowed := until - self.work) > 0:
            self.charge()
            before = solver.accum_stats()["conflicts"]
            solver.conf_budget(math.ceil(min(_SLICE, allowed, self.budget - self.work)))
            try:
                answer = solver.solve_limited(list(assumptions))
            except pysolvers.error:  # how PySAT reports Ctrl-C
                raise KeyboardInterrupt from None
            used = solver.accum_stats()["conflicts"] - before
            self.conflicts += used
            self.work += max(used, _LEAST_A_CALL)
            if answer is not None:
                return bool(answer)
        raise UndecidedError
