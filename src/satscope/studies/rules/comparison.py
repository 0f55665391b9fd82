"""Bisection with each cardinality encoding, and MaxSAT, on the same noisy tables."""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

from satscope.progress import tracked
from satscope.studies.rules.cardinality import CARDINALITIES
from satscope.studies.rules.conditions import Bools, Columns
from satscope.studies.rules.dnf import binarised
from satscope.studies.rules.effort import Effort
from satscope.studies.rules.search import COST, Search
from satscope.studies.rules.settings import DnfSettings, RulesSettings

_COLUMNS, _TERMS, _LENGTH, _NOISE = 12, 2, 3, 0.05
_TABLES = 3
_METHODS = [*({"encoding": name} for name in CARDINALITIES), {"method": "maxsat"}]


def compare_methods(settings: RulesSettings, seed: int = 0) -> pd.DataFrame:
    """Each method maximises the rows that fit, without the heuristics' help."""
    tables = [(rows, table) for rows in settings.comparison_rows for table in range(_TABLES)]
    return pd.DataFrame(
        {"rows": rows, "table": table, **trial}
        for rows, table in tracked(tables, len(tables), "Comparing encodings")
        for trial in _trials(*_planted(rows, [seed, rows, table]), settings.comparison_conflicts)
    )


def _planted(rows: int, seed: list[int]) -> tuple[Columns, Bools]:
    """Random bits, labelled by a random DNF, with a fixed share of the labels flipped."""
    random = np.random.default_rng(seed)
    bits = random.integers(2, size=(_COLUMNS, rows)).astype(np.float64)
    terms = random.permutation(_COLUMNS)[: _TERMS * _LENGTH].reshape(_TERMS, _LENGTH)
    labels = (bits[terms] == random.integers(2, size=(_TERMS, _LENGTH, 1))).all(axis=1).any(axis=0)
    labels[: round(_NOISE * rows)] ^= True
    return {f"x{at}": column for at, column in enumerate(bits)}, labels


def _trials(columns: Columns, labels: Bools, conflicts: int) -> Iterator[dict[str, object]]:
    for method in _METHODS:
        settings, effort = DnfSettings.parse({"terms": _TERMS, **method}), Effort(conflicts)
        problem, _, _ = binarised(columns, labels, settings)
        start = time.process_time()
        search = Search(problem, settings, effort)
        search.run(last=COST)
        yield {
            "method": settings.method,
            "encoding": method.get("encoding"),
            **{n: getattr(effort, n) for n in ("variables", "clauses", "calls", "conflicts")},
            "cpu_seconds": time.process_time() - start,
            "correct": (len(labels) + problem.weights.sum()) // 2 - search.score.cost,
            "proved": search.proved(COST),
        }
