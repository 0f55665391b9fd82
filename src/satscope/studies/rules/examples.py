"""Labelled examples, from a sheet's text or from a data frame."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satscope.errors import InputError
from satscope.settings import unknown
from satscope.studies.rules.conditions import MAX_CODES, Bools, Columns
from satscope.studies.rules.headings import folded
from satscope.tables.published.cells import meanings, read_times
from satscope.tables.sheet import Sheet

_BLANKS = ("", "?")
_YES = ("1", "true", "t", "yes", "y", "positive", "pos", "+")
_NUMBER = r"(?i)[-+−]?(?:[.,]?[0-9][0-9.,' \u00a0\u202f]*(?:e[-+]?[0-9]+)?|inf)"
_LARGEST = np.finfo(np.float64).max
_CLASSES_SHOWN = 10


@dataclass(frozen=True)
class Examples:
    """`labels` is true for the class `positive`. Rows without a label are only counted."""

    columns: Columns
    labels: Bools
    positive: str
    unlabelled: int


def examples_of(
    table: Sheet | pd.DataFrame,
    label: object,
    positive: object = None,
    ignore: Collection[object] = (),
    categorical: Collection[object] = (),
) -> Examples:
    """Names of columns and classes match in any letter case."""
    frame = _frame(table) if isinstance(table, Sheet) else table.rename(columns=str)
    if frame.columns.has_duplicates:
        raise InputError(f"two columns are named '{frame.columns[frame.columns.duplicated()][0]}'")
    names = list(frame.columns)
    label, words = _named(label, names), [_named(name, names) for name in categorical]
    classes = pd.Series(categories(frame[label]), dtype=object)
    dropped = [label, *(_named(name, names) for name in ignore)]
    labelled = _labelled(classes)
    frame = frame.drop(columns=dropped)[labelled]
    if frame.empty:
        raise InputError(f"a rule needs rows with a value of '{label}', and another column")
    if isinstance(table, Sheet):
        frame = _typed(table, frame, words)
    columns = {n: categories(c) if n in words else cells_of(c) for n, c in frame.items()}
    labels, name = _labels(classes[labelled].tolist(), label, positive)
    return Examples({str(n): c for n, c in columns.items()}, labels, name, int((~labelled).sum()))


def cells_of(column: "pd.Series[Any]") -> NDArray[Any]:
    """Numbers if the column holds nothing else, and otherwise categories."""
    kind = pd.api.types.infer_dtype(column)
    numeric = kind in ("integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty")
    return numbers(column) if numeric else categories(column)


def numbers(column: "pd.Series[Any]") -> NDArray[np.float64]:
    return column.to_numpy(np.float64, na_value=np.nan).clip(-_LARGEST, _LARGEST)


def categories(column: "pd.Series[Any]") -> NDArray[np.object_]:
    pairs = zip(column.tolist(), column.isna().tolist(), strict=True)
    return np.array([None if absent else _text(cell) for cell, absent in pairs], object)


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else normalize("NFC", str(cell))


def _frame(sheet: Sheet) -> pd.DataFrame:
    """A column without a heading, such as the row numbers that pandas and R save, is left out."""
    frame = pd.DataFrame(sheet.rows, columns=sheet.header, dtype="str")
    return frame.drop(columns="", errors="ignore")


def _named(given: object, names: Sequence[str]) -> str:
    name = str(given)
    found = [each for each in names if folded(each) == folded(name)]
    if not found:
        raise InputError(unknown("column", name, names))
    return name if name in found else found[0]


def _labelled(classes: "pd.Series[Any]") -> Bools:
    """As in any column, NA and the like are missing among numbers, and words among words."""
    text = classes.fillna("").astype("str")
    said = meanings(text) != ""
    numeric = said.any() and text[said].str.fullmatch(_NUMBER).all()
    return np.asarray(said if numeric else ~text.isin(_BLANKS))


def _typed(sheet: Sheet, frame: pd.DataFrame, words: Collection[str]) -> pd.DataFrame:
    """Among numbers, words such as NA mark a missing cell; among words, they are words."""
    typed, numeric = frame.mask(frame.isin(_BLANKS)), {}
    for name in (name for name in frame.columns if name not in words):
        cells = frame[name][meanings(frame[name]) != ""].str.normalize("NFKC")
        if cells.str.endswith("%").all():
            cells = cells.str.rstrip("% ")
        is_number = cells.str.fullmatch(_NUMBER)
        if len(cells) and is_number.all():
            numeric[name] = cells
        elif is_number.mean() > 0.5 and _are_measures(cells[is_number]):
            row = cells.index[~is_number][0]
            raise sheet.fault(
                row,
                f"'{cells[row]}' is not a number, as most of '{name}' are; empty the cell, "
                "or name the column as categorical",
            )
    if numeric:
        text = pd.concat(numeric).str.lower()
        sizes = read_times(sheet, text.str.lstrip("+-−").droplevel(0))["seconds"].to_numpy()
        sizes = np.where(text.str.endswith("inf"), np.inf, sizes)
        values = pd.Series(np.where(text.str.match("[-−]"), -sizes, sizes), text.index)
        for name in numeric:
            column = values.xs(name)
            if np.isnan(column).sum() == 0:  # else dates or versions, such as 1.2.3
                typed[name] = column
    return typed


def _are_measures(numerals: "pd.Series[str]") -> bool:
    """A few whole numbers may be categories among others, as in 2, 4 and `more`."""
    return numerals.nunique() > MAX_CODES or bool(numerals.str.contains("[.,]").any())


def _labels(classes: list[str], label: str, positive: object) -> tuple[Bools, str]:
    """Of two classes, the default is the one that means yes, or else the later in order."""
    spellings = {_class_key(name): name for name in sorted(set(classes))}
    if positive is None:
        if len(spellings) > 2:
            shown = ", ".join(list(spellings.values())[:_CLASSES_SHOWN])
            raise InputError(
                f"'{label}' has {len(spellings):,} classes ({shown}); name the positive one"
            )
        wanted = max(spellings, key=lambda name: (name in _YES, name))
    elif (wanted := _class_key(_text(positive))) not in spellings:
        raise InputError(unknown("class", str(positive), list(spellings.values())[:100]))
    return np.array([_class_key(name) == wanted for name in classes]), spellings[wanted]


def _class_key(name: str) -> str:
    whole, _, decimals = name.replace(",", ".").partition(".")
    return whole if whole.lstrip("-").isdigit() and not decimals.strip("0") else name.casefold()
