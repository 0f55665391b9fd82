"""A formula under measurement, with the intermediate results that several groups share."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from satscope.csr import Indices
from satscope.features.settings import FeatureSettings
from satscope.formula.cnf import Formula
from satscope.formula.simplify import (
    Index,
    occurring,
    preprocessed,
    propagate,
    renumbered,
    restricted,
)
from satscope.graphs.incidence import Incidence, incidence
from satscope.graphs.louvain import find_communities

T = TypeVar("T")
Value = float | int | str | bool | None
Values = dict[str, Value]


class SolvedError(Exception):
    """Simplification leaves no formula to measure. The group gets the status `solved`."""


@dataclass(frozen=True)
class Reduced:
    """A formula as SATzilla sees it: no units, repeats, tautologies or unused variables."""

    formula: Formula
    index: Index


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

    @property
    def communities(self) -> tuple[Indices, float | None]:
        """Each variable's community in the VIG, and the partition's modularity."""
        return self.step("louvain", lambda: find_communities(self.graphs, self.settings.seed))

    @property
    def reduced(self) -> Reduced:
        """Needs the step `reduce` and the setting `satzilla.preprocess`."""
        reduced = self.step("reduce", self._reduce)
        if reduced is None:
            raise SolvedError
        return reduced

    def _reduce(self) -> Reduced | None:
        formula = preprocessed(self.formula) if self.settings.satzilla.preprocess else self.formula
        units = propagate(formula)
        if units is None or not (rest := restricted(formula, units)).clauses:
            return None
        rest = renumbered(rest, occurring(rest))
        return Reduced(rest, Index.of(rest))
