"""Decompose one formula, and complete the result by CDCL."""

import time
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any

import numpy as np

from satscope.formula.cnf import Formula
from satscope.formula.simplify import Assignment, Index, restricted, satisfied
from satscope.graphs.incidence import incidence
from satscope.graphs.louvain import find_communities
from satscope.studies.decomposition.loop import run_loop
from satscope.studies.decomposition.settings import LoopSettings

VERSION = 1  # raise it whenever the values change


@dataclass(frozen=True)
class Decomposition:
    """`status` is sat only if `values` satisfy every clause. The loop alone never gives unsat."""

    status: str
    satisfied_fraction: float
    clusters: int
    seconds: float
    variables: int
    clauses: int
    unsatisfied: int
    loop_unsatisfied: int
    dpll_clusters: int
    bso_clusters: int
    largest_cluster: int
    clustered_variables: int
    noise_variables: int
    simplified_variables: int
    propagated_variables: int
    values: Assignment = field(repr=False, compare=False)
    cdcl_seconds: float | None = None
    conflicts: int | None = None
    message: str | None = None

    @property
    def assignment(self) -> list[int]:
        """A DIMACS literal for each variable. It may leave clauses false."""
        return list((self.values * np.arange(len(self.values)))[1:].tolist())

    @property
    def model(self) -> list[int] | None:
        """The assignment if it satisfies every clause."""
        return self.assignment if self.status == "sat" else None

    def row(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}


def score(formula: Formula, values: Assignment) -> dict[str, Any]:
    """Counted on the clauses as they were written."""
    true = int(np.count_nonzero(satisfied(formula, values)))
    return {
        "status": "sat" if true == formula.clauses else "unknown",
        "satisfied_fraction": true / formula.clauses if formula.clauses else 1.0,
        "unsatisfied": formula.clauses - true,
    }


def decompose(formula: Formula, settings: LoopSettings, seed: int = 0) -> Decomposition:
    """`seconds` is the CPU time of indexing, of finding communities and of the loop."""
    _warm_up(settings.neighbourhood == "louvain")
    start = time.thread_time()
    values, counters = _assigned(formula, settings, seed)
    seconds = time.thread_time() - start
    scored = score(formula, values)
    return Decomposition(
        seconds=seconds,
        variables=formula.variables,
        clauses=formula.clauses,
        loop_unsatisfied=scored["unsatisfied"],
        values=values,
        **scored,
        **counters,
    )


def _assigned(
    formula: Formula, settings: LoopSettings, seed: int
) -> tuple[Assignment, dict[str, Any]]:
    clean, communities = restricted(formula), None
    if settings.neighbourhood == "louvain" and clean.clauses and clean.variables:
        communities, _ = find_communities(incidence(clean, settings.max_clause_length), seed)
    return run_loop(Index.of(clean), settings, seed, communities)


@cache
def _warm_up(louvain: bool) -> None:
    ring = Formula.from_clauses([[v, -(v % 40 + 1)] for v in range(1, 41)])
    _assigned(ring, LoopSettings(neighbourhood="louvain" if louvain else "hamming"), 0)


def with_phases(formula: Formula, phases: Assignment) -> Formula:
    """Negate the variables that `phases` makes false, so that it becomes all true.

    All true is where CaDiCaL starts. Its own call for phases would force them for good.
    """
    return replace(formula, literals=formula.literals * phases[np.abs(formula.literals)])


def complete(formula: Formula, found: Decomposition, seconds: float) -> Decomposition:
    """Run CaDiCaL from `found`'s values, which stay unless it finds a model within `seconds`."""
    from satscope.solvers.builtin import BUILTIN
    from satscope.solvers.runs import run_solver
    from satscope.solvers.turns import FOREVER, whole_machine

    if found.status == "sat":
        return replace(found, cdcl_seconds=0.0, conflicts=0)
    allowed = min(seconds, FOREVER)
    limits = whole_machine(allowed, allowed)
    run = run_solver(with_phases(formula, found.values), BUILTIN["cadical"], limits)
    ended = replace(
        found,
        seconds=found.seconds + run.cpu_seconds,
        cdcl_seconds=run.cpu_seconds,
        conflicts=run.counters.get("conflicts"),
    )
    if run.model is not None:
        values = np.where(run.model < 0, -found.values, found.values)
        return replace(ended, values=values, **score(formula, values))
    if run.status == "unsat":
        return replace(ended, status="unsat")
    if run.exceeded in ("cpu_seconds", "wall_seconds"):
        return replace(ended, message=f"CaDiCaL gave no answer within {seconds:g} s")
    return replace(ended, message=f"CaDiCaL {run.message or 'ran out of memory'}")
