"""Binarisation: from columns of numbers or categories to the conditions that a rule may use."""

import json
import operator
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
# Numbers are floats, with NaN where missing. Categories are objects: strings, or None.
Columns = Mapping[str, NDArray[Any]]

_COMPARISONS: Mapping[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">": operator.gt,
}
MAX_CODES = 10  # a column of so few whole numbers may well hold codes of categories
_BARE = re.compile(r"(?!(?:and|or|not|is|true|false)$)\w[\w./?-]*")


@dataclass(frozen=True)
class Condition:
    """`test` is a comparison with `value`, which a missing cell fails, or one without a value:
    `is missing`, `is known`, `is set` (the number 1) or `is clear` (0)."""

    column: str
    test: str
    value: float | str | None = None

    def holds(self, columns: Columns) -> Bools:
        cells = columns[self.column]
        if self.test in _COMPARISONS:
            return np.asarray(_COMPARISONS[self.test](cells, self.value) & known(cells))
        if self.test in ("is set", "is clear"):
            return np.asarray(cells == (self.test == "is set"))
        return known(cells) if self.test == "is known" else ~known(cells)

    def __str__(self) -> str:
        name = _word(self.column)
        if self.value is None:
            return {"is set": name, "is clear": f"not {name}"}.get(self.test, f"{name} {self.test}")
        if isinstance(self.value, str):
            return f"{name} {self.test} {_word(self.value)}"
        return f"{name} {self.test} {repr(self.value).removesuffix('.0')}"


def known(cells: NDArray[Any]) -> Bools:
    return np.asarray(cells != np.array(None) if cells.dtype == object else ~np.isnan(cells))


def conditions_of(
    name: str, cells: NDArray[Any], labels: Bools, splits: int
) -> tuple[list[Condition], bool]:
    """A column's conditions, and whether the limit on `splits` left out any that could help.

    Each one's opposite among the known cells is there too, so that for any two rows that they
    tell apart, some condition holds on the first and not on the second.
    """
    present = known(cells)
    if cells.dtype == object:
        counts = Counter(cells[present].tolist())
        values = sorted(counts, key=lambda value: (-counts[value], value))
        found, thinned = _equalities(name, values[:splits], len(values)), len(values) > splits
    else:
        found, thinned = _of_numbers(name, cells[present], labels[present], splits)
    if present.any() and not present.all():
        found += [Condition(name, "is missing"), Condition(name, "is known")]
    return found, thinned


def between(low: float, high: float) -> float:
    """The number with the fewest digits in the middle of the gap, with `low <= it < high`."""
    middle, slack = low / 2 + high / 2, high / 8 - low / 8
    roundings = (float(f"{middle:.{digits}g}") for digits in range(1, 18))
    near = (x for x in roundings if abs(x - middle) <= slack and low <= x < high)
    return next(near, low)


def _of_numbers(
    name: str, cells: NDArray[np.float64], labels: Bools, splits: int
) -> tuple[list[Condition], bool]:
    values, ranks = np.unique(cells, return_inverse=True)
    if values.tolist() == [0, 1]:
        return [Condition(name, "is set"), Condition(name, "is clear")], False
    coded = len(values) <= MAX_CODES and (values == values.round()).all()
    found = _equalities(name, values.tolist(), len(values)) if coded else []
    if coded and len(values) <= 3:
        return found, False
    # A threshold between two values of one class can slide to where the classes meet.
    shares = np.bincount(ranks, labels) / np.bincount(ranks)
    gaps = np.flatnonzero(~np.isin(shares[:-1] + shares[1:], (0, 2)))
    thinned = len(gaps) > splits
    if thinned:
        gaps = gaps[(2 * np.arange(splits) + 1) * len(gaps) // (2 * splits)]
    cuts = list(map(between, values[gaps].tolist(), values[gaps + 1].tolist()))
    return found + [Condition(name, test, cut) for test in ("<=", ">") for cut in cuts], thinned


def _equalities(name: str, values: list[Any], distinct: int) -> list[Condition]:
    tests = () if distinct < 2 else ("=",) if distinct == len(values) == 2 else ("=", "!=")
    return [Condition(name, test, value) for test in tests for value in values]


def _word(text: str) -> str:
    return text if _BARE.fullmatch(text) else json.dumps(text, ensure_ascii=False)
