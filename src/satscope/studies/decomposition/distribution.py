"""How a formula's literals spread over the plane of clause numbers and variable numbers."""

import math
from typing import Any

import numpy as np

from satscope.formula.cnf import Formula
from satscope.tables.schema.decomposition import BOX

DENSE_FROM = 1 / 3
_MAX_SIDE = 24
_LITERALS_A_CELL = 20  # so many keep the concentration of a uniform formula near 0.1


def distribution(formula: Formula) -> dict[str, Any]:
    """The literals in each cell of a grid, their concentration and kind, and their box plot.

    `cells[i][j]` is for the ith band of clauses and the jth of variables. The concentration is
    the share of the literals that would have to move to fill the plane evenly.
    """
    numbers = np.abs(formula.literals)
    if not len(numbers):
        return {"cells": []}
    top = int(numbers.max())
    side = max(1, math.isqrt(len(numbers) // _LITERALS_A_CELL))
    side = min(side, _MAX_SIDE, top, formula.clauses)
    rows, columns = (np.arange(side + 1) * count // side for count in (formula.clauses, top))
    bands = np.split(numbers, formula.starts[rows[1:-1]])
    cells = np.array([np.histogram(band, columns + 0.5)[0] for band in bands])
    even = np.outer(np.diff(rows), np.diff(columns)) / (formula.clauses * top)
    concentration = float(np.abs(cells / len(numbers) - even).sum() / 2)
    box = np.quantile(numbers, np.linspace(0, 1, len(BOX)), method="inverted_cdf")
    return {
        "kind": "dense" if concentration >= DENSE_FROM else "uniform",
        "concentration": concentration,
        **dict(zip(BOX, box.tolist(), strict=True)),
        "cells": cells.tolist(),
    }
