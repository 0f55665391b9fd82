"""What the cells of a table of runtimes mean: times, and words for how a run ended."""

import numpy as np
import pandas as pd

from satscope.tables.sheet import Sheet

_WORDS = {
    "sat": "sat|satisfiable|s satisfiable|sat verified",
    "unsat": "unsat|uns|unsatisfiable|s unsatisfiable|unsat verified",
    "solved": "solved|ok|success|complete|completed|done|finished",
    "timeout": "to|t/o|t.o.|timeout|time out|timed out|timedout|time limit|tle|out of time|oot|inf|"
    "+inf|infinity|∞|unsolved|unknown|s unknown|indet|indeterminate|starexec unknown|dnf|"
    "timeout (cpu)|timeout (wallclock)",
    "memout": "mo|m/o|m.o.|memout|mem out|oom|out of memory|memory limit|mle",
    "crash": "crash|crashed|error|err|fail|failed|segfault|abort|aborted|other|not applicable",
    "wrong": "wrong|incorrect|wrong answer|sat incorrect|unsat incorrect",
    "": "|–|—|?|na|n/a|#n/a|nan|null|none",
}
_MEANINGS = {word: status for status, words in _WORDS.items() for word in words.split("|")}
# Keyed by the decimal mark; the other mark may group thousands.
_NUMBERS = {
    mark: rf"(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}][0-9]{{3}})+)(?:[{mark}][0-9]*)?"
    rf"|[{mark}][0-9]+)(?:e[+-]?[0-9]+)?"
    for mark, group in (".,", ",.")
}


def meanings(cells: "pd.Series[str]") -> "pd.Series[str]":
    """The status that each cell names: empty if it says nothing, null if it is no such word."""
    words = cells.str.lower().str.replace(r"[-_\s]+", " ", regex=True).str.strip()
    return words.map(_MEANINGS).astype("str")


def read_times(sheet: Sheet, cells: "pd.Series[str]") -> pd.DataFrame:
    """`seconds`, or else the `marker` of a run that did not finish; neither for a bad cell.

    The index of `cells` gives their rows in `sheet`, and is kept. They share one decimal mark.
    """
    text = cells.str.lower().str.replace(r"([0-9]) ?(?:s|secs?|seconds)$", r"\1", regex=True)
    text = text.str.replace("([0-9])[ \u00a0\u202f']([0-9]{3})", r"\1\2", regex=True)
    point, comma = (text.str.fullmatch(pattern) for pattern in _NUMBERS.values())
    only_point, only_comma = point & ~comma, comma & ~point
    if only_comma.any() and only_point.any():
        odd = cells[min(only_comma, only_point, key=pd.Series.sum)]
        raise sheet.fault(odd.index[0], f"'{odd.iloc[0]}' has another decimal mark than the rest")
    if only_comma.any():
        digits = text.where(comma).str.replace(".", "").str.replace(",", ".")
    elif not only_point.any() and len(unclear := cells[point & text.str.contains(",")]):
        raise sheet.fault(
            unclear.index[0],
            f"the comma in '{unclear.iloc[0]}' may mark decimals or thousands; use decimal points",
        )
    else:
        digits = text.where(point).str.replace(",", "")
    seconds = digits.astype("float64[pyarrow]").to_numpy(np.float64, na_value=np.nan)

    words = text[np.isnan(seconds)]
    markers = meanings(words).mask(words.str.fullmatch(r">=? ?[0-9.,]+|-1(?:[.,]0+)?"), "timeout")
    marker = np.full(len(cells), None, object)
    marker[np.isnan(seconds)] = markers.mask(markers.isin(["sat", "unsat", "solved"]))
    return pd.DataFrame({"seconds": seconds, "marker": pd.array(marker, "str")}, cells.index)
