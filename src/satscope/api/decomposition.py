"""`satscope decompose` as a Python function."""

import math
from typing import Any

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.formula.dimacs import FilePath, as_formula
from satscope.studies.decomposition import solving
from satscope.studies.decomposition.settings import LoopSettings
from satscope.studies.decomposition.solving import Decomposition


def decompose(
    source: Formula | FilePath,
    *,
    complete: bool = False,
    seconds: float = math.inf,
    seed: int = 0,
    **settings: Any,
) -> Decomposition:
    """Solve a formula cluster by cluster. `settings` are the loop's in `config.yaml`.

    That may leave clauses false. With `complete`, CaDiCaL goes on from there for up to `seconds`.

    >>> found = decompose("a.cnf", neighbourhood="euclidean", radius=50)
    >>> found.satisfied_fraction, found.clusters, found.assignment
    >>> decompose("a.cnf", complete=True, seconds=60).model  # None unless the status is sat
    """
    checked = LoopSettings.parse(settings)
    if not seconds > 0:
        raise InputError(f"the time limit must be above 0, not {seconds:g}")
    if seconds < math.inf and not complete:
        raise InputError("the time limit is for the CDCL solver, so it needs --complete")
    if not 0 <= seed < 2**31:
        raise InputError(f"the seed must be from 0 to {2**31 - 1}, not {seed}")
    formula = as_formula(source)
    found = solving.decompose(formula, checked, seed)
    return solving.complete(formula, found, seconds) if complete else found
