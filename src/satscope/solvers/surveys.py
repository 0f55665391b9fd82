"""Survey propagation by expectation maximisation: the rule EMSP-G of Hsu and McIlraith's VARSAT.

A variable is forced true, forced false or free. A clause needs one of its literals when all the
others are forced false, and each variable in turn follows the clauses that need it.
"""

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Indices
from satscope.formula.simplify import Index
from satscope.kernel import kernel

Chances = NDArray[np.float64]
TOLERANCE = 1e-6


def survey(index: Index, start: Chances, sweeps: int) -> tuple[Chances, bool]:
    """Each variable's chances to be forced true and false, and whether they have converged.

    `start` has the same shape, (variables, 2). Every variable must occur.
    """
    forced, occurrences = start.flatten(), index.occurrences
    products, later = np.empty(len(index.clauses)), np.empty(len(occurrences.items))
    converged = any(
        _sweep(occurrences.starts, occurrences.items, forced, products, later) <= TOLERANCE
        for _ in range(sweeps)
    )
    return forced.reshape(-1, 2), converged


@kernel
def _sweep(
    starts: Indices, occurrences: Indices, forced: Chances, products: Chances, later: Chances
) -> float:
    """Update each variable in order, and return the largest change.

    The chance that a clause needs a literal is a product over its later variables, taken before
    the sweep, times one over its earlier variables, which grows with it. So the cost is linear.
    """
    products.fill(1.0)
    for code in range(len(forced) - 1, -1, -1):
        for at in range(starts[code], starts[code + 1]):
            later[at] = products[occurrences[at]]
            products[occurrences[at]] *= forced[code ^ 1]
    products.fill(1.0)
    largest = 0.0
    for code in range(0, len(forced), 2):
        first, middle, end = starts[code], starts[code + 1], starts[code + 2]
        may_be_false = may_be_true = 1.0
        for at in range(first, middle):
            may_be_false *= 1.0 - products[occurrences[at]] * later[at]
        for at in range(middle, end):
            may_be_true *= 1.0 - products[occurrences[at]] * later[at]
        positive, negative = float(middle - first), float(end - middle)
        true = negative * may_be_true + positive * (1.0 - may_be_false) if positive else 0.0
        false = positive * may_be_false + negative * (1.0 - may_be_true) if negative else 0.0
        total = true + false + (positive + negative) * may_be_true * may_be_false
        true, false = true / total, false / total
        largest = max(largest, abs(true - forced[code]) + abs(false - forced[code + 1]))
        forced[code], forced[code + 1] = true, false
        for at in range(first, middle):
            products[occurrences[at]] *= false
        for at in range(middle, end):
            products[occurrences[at]] *= true
    return largest
