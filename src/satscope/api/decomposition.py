"""`satscope decompose` as a Python function."""

import math
from typing import Any

from pydantic import Field

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.formula.dimacs import FilePath, as_formula
from satscope.settings import Section
from satscope.studies.decomposition import solving
from satscope.studies.decomposition.settings import LoopSettings
from satscope.studies.decomposition.solving import Decomposition
from satscope.values import Count


class _Call(Section):
    complete: bool
    seconds: float = Field(allow_inf_nan=True)
    seed: Count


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
    call = _Call.parse({"complete": complete, "seconds": seconds, "seed": seed})
    if not call.seconds > 0:
        raise InputError(f"the time limit must be above 0, not {call.seconds:g}")
    if call.seconds < math.inf and not call.complete:
        raise InputError("the time limit is for the CDCL solver, so it needs --complete")
    formula = as_formula(source)
    found = solving.decompose(formula, checked, call.seed)
    return solving.complete(formula, found, call.seconds) if call.complete else found
