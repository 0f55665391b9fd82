"""A formula under measurement, with the intermediate results that several groups share."""

import threading
from collections import defaultdict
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
from satscope.graphs.incidence import Incidence, projected, scopes_of
from satscope.graphs.louvain import find_communities
from satscope.threads import cpu_seconds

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
    """Builds each shared step once, in whichever thread asks first, and keeps its CPU time."""

    def __init__(self, formula: Formula, settings: FeatureSettings) -> None:
        self.formula = formula
        self.settings = settings
        self.step_seconds: dict[str, float] = {}
        self._built: dict[str, Any] = {}
        self._locks: dict[str, threading.Lock] = {}
        self._in_steps: dict[int, float] = defaultdict(
            float
        )  # by thread: the CPU time of its steps

    def step(self, name: str, build: Callable[[], T]) -> T:
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._built:
                self._built[name], self.step_seconds[name] = self.timed(build)
                self._in_steps[threading.get_ident()] += self.step_seconds[name]
        return self._built[name]  # type: ignore[no-any-return]

    def timed(self, work: Callable[[], T]) -> tuple[T, float]:
        """The result of `work` and its CPU time, less that of the shared steps it set off."""
        start = cpu_seconds() - self._in_steps[threading.get_ident()]
        result = work()
        return result, max(0.0, cpu_seconds() - self._in_steps[threading.get_ident()] - start)

    @property
    def graphs(self) -> Incidence:
        return self.build_graphs()

    def build_graphs(self, forget_formula: bool = False) -> Incidence:
        def build() -> Incidence:
            scopes = scopes_of(self.formula, self.settings.structure.max_clause_length)
            if forget_formula:
                del self.formula
            return projected(scopes)

        return self.step("vig", build)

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
