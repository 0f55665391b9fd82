"""What the study measures on one formula. Each function returns the rows of a table."""

import time
from typing import Any

import numpy as np

from satscope.formula.cnf import Formula
from satscope.formula.simplify import Assignment
from satscope.studies.decomposition.baselines import asat_within, cdcl_from, greedy
from satscope.studies.decomposition.settings import DecompositionSettings, LoopSettings
from satscope.studies.decomposition.solving import decompose, score

Rows = list[dict[str, Any]]

METHODS = ("decomposition", "single", "louvain", "random", "greedy", "asat")
PHASES = ("decomposition", "plain", "greedy")
VARIANTS = {
    "plain": {"simplify": False, "density": 0},
    "simplified": {"simplify": True, "density": 0},
    "threshold": {"simplify": False, "density": 1},
}


def methods(formula: Formula, settings: DecompositionSettings, seed: int) -> Rows:
    """A row for each of `METHODS`. `single` is the loop with one variable a cluster."""
    loops = {
        "decomposition": settings.loop(),
        "single": settings.loop(neighbourhood="euclidean", radius=0),
        "louvain": settings.loop(neighbourhood="louvain", radius=None),
    }
    rows = dict(zip(loops, variants(formula, list(loops.values()), seed), strict=True))
    for name, sweeps in (("random", 0), ("greedy", settings.greedy_sweeps)):
        values, seconds = _timed_greedy(formula, sweeps, seed)
        rows[name] = score(formula, values) | {"seconds": seconds}
    rows["asat"] = asat_within(formula, rows["decomposition"]["seconds"], seed)
    return list(rows.values())


def variants(formula: Formula, loops: list[LoopSettings], seed: int) -> Rows:
    """The first loop runs twice, or it alone would pay for cold caches."""
    return [decompose(formula, loop, seed).row() for loop in (loops[0], *loops)][1:]


def completion(formula: Formula, phases: str, settings: DecompositionSettings, seed: int) -> Rows:
    """CaDiCaL from one of `PHASES`. Its time includes that of finding them."""
    values, seconds = np.ones(formula.variables + 1, np.int8), 0.0
    if phases == "decomposition":
        found = decompose(formula, settings.loop(), seed)
        values, seconds = found.values, found.seconds
    elif phases == "greedy":
        values, seconds = _timed_greedy(formula, settings.greedy_sweeps, seed)
    row = cdcl_from(formula, values, settings.conflicts)
    return [row | {"seconds": row["seconds"] + seconds}]


def _timed_greedy(formula: Formula, sweeps: int, seed: int) -> tuple[Assignment, float]:
    start = time.thread_time()
    return greedy(formula, sweeps, seed), time.thread_time() - start
