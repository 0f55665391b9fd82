"""The linear relaxation of a formula, solved by the dual simplex method of SciPy's HiGHS."""

import warnings

import numpy as np
from numpy.typing import NDArray

from satscope.formula.cnf import Formula

_REFUSED = 4


def relaxed(formula: Formula, iterations: int) -> tuple[float, NDArray[np.float64]] | None:
    """The optimum and a vertex that attains it, or None if `iterations` do not reach one.

    Variables range from 0 to 1, and each clause's literals add up to 1 at least. The objective is
    the sum of all literals, less its constant part. No clause may repeat a variable.
    """
    from scipy.optimize import OptimizeWarning, linprog
    from scipy.sparse import csr_array

    signs = np.sign(formula.literals).astype(np.float64)
    shape = formula.clauses, formula.variables
    matrix = csr_array((-signs, np.abs(formula.literals) - 1, formula.starts), shape)
    negatives = (formula.lengths + matrix.sum(axis=1)) / 2
    warnings.filterwarnings("ignore", "Unrecognized options.*'threads'", OptimizeWarning)
    # HiGHS refuses one thread if the caller's own models have started more; 0 accepts those.
    for threads in (1, 0):
        options = {"maxiter": min(iterations, 2**31 - 1), "threads": threads}
        result = linprog(
            matrix.sum(axis=0),
            matrix,
            negatives - 1,
            bounds=(0, 1),
            method="highs-ds",
            options=options,
        )
        if result.status != _REFUSED:
            break
    return (0.0 - result.fun, result.x) if result.success else None
