"""A formula under measurement, with the intermediate results that several groups share."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

from satscope.features.settings import FeatureSettings
from satscope.formula.cnf import Formula
from satscope.graphs.incidence import Incidence, incidence

T = TypeVar("T")
Value = float | int | str | bool | None
Values = dict[str, Value]


class Subject:
    """Builds each shared step once, and keeps its CPU time in `step_seconds`."""

    def __init__(self, formula: Formula, settings: FeatureSettings) -> None:
        self.formula = formula
        self.settings = settings
        self.step_seconds: dict[str, float] = {}
        self._built: dict[str, Any] = {}

    def step(self, name: str, build: Callable[[], T]) -> T:
        if name not in self._built:
            self._built[name], self.step_seconds[name] = self.timed(build)
        return self._built[name]  # type: ignore[no-any-return]

    def timed(self, work: Callable[[], T]) -> tuple[T, float]:
        """The result of `work` and its CPU time, less that of the shared steps it set off."""
        start = time.thread_time() - sum(self.step_seconds.values())
        result = work()
        return result, max(0.0, time.thread_time() - sum(self.step_seconds.values()) - start)

    @property
    def graphs(self) -> Incidence:
        cap = self.settings.structure.max_clause_length
        return self.step("vig", lambda: incidence(self.formula, cap))
