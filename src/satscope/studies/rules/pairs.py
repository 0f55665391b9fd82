"""Word pairs from a sheet, a data frame or the pairs themselves."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from satscope.errors import InputError
from satscope.progress import say
from satscope.studies.rules.headings import folded
from satscope.studies.rules.suffix import endings
from satscope.tables.sheet import Sheet

Words = tuple[list[str], list[str]]  # the stems and their forms
Rows = Sequence[Sequence[str]]
_TITLE_ROWS = 5
_OF_A_TITLE = re.compile(r"\b\d{4}\b|\w:(?:\s|$)")  # a year, or a label with its colon


def pairs_of(sheet: Sheet, stem: str | None, form: str | None, header: bool | None) -> Words:
    """The columns so headed, or else the first two. Every cell is a word, `null` and `NA` too.

    Unless `header` says, the first row below any title is a pair only if another shares its suffix.
    """
    names = [name for name in (stem, form) if name]
    rows = sheet.rows[_header_row(sheet, names) if names else _title_rows(sheet, header) :]
    top = rows[0]
    left, right = _places(top, stem, form)
    if header is None and not names and (header := not _opens_with_a_pair(rows, left, right)):
        say(f"'{top[left]}' and '{top[right]}' are taken as headings, and not as a pair.")
    return _whole(rows if header is False else [row for row in rows if row != top], left, right)


def pairs_in_frame(frame: Any, stem: str | None, form: str | None) -> Words:
    left, right = _places(list(map(str, frame.columns)), stem, form)
    return _whole(frame.astype("string").fillna("").to_numpy().tolist(), left, right)


def given_pairs(pairs: Iterable[Any]) -> Words:
    rows = list(pairs.items() if isinstance(pairs, Mapping) else pairs)
    for row in rows:
        words = row if isinstance(row, Iterable) and not isinstance(row, str) else ()
        if [isinstance(word, str) for word in words] != [True, True]:
            raise InputError(f"{row!r} is not a pair of words")
    return _columns(rows, 0, 1)


def _places(top: Sequence[str], stem: str | None, form: str | None) -> tuple[int, int]:
    """A column that is not named is the first free one, preferably with a heading."""
    headings = list(map(folded, top))
    if len(top) < 2:
        raise InputError("pairs of words need two columns")
    for name in (stem, form):
        if name and folded(name) not in headings:
            raise InputError(f"no column '{name}' among {', '.join(top)}")
    named = [headings.index(folded(name)) if name else None for name in (stem, form)]
    others = sorted(set(range(len(top))) - set(named), key=lambda at: (not top[at], at))
    free = iter(sorted(others[: named.count(None)]))
    left, right = (next(free) if at is None else at for at in named)
    return left, right


def _header_row(sheet: Sheet, names: list[str]) -> int:
    """The first of the top rows that has most of the `names`."""
    wanted, top = set(map(folded, names)), sheet.rows[:_TITLE_ROWS]
    return max(range(len(top)), key=lambda at: len(wanted & set(map(folded, top[at]))))


def _title_rows(sheet: Sheet, header: bool | None) -> int:
    """How many rows at the top are a title that is as wide as the table."""
    steps = zip(pairwise(sheet.lines[:3]), sheet.rows[1:3], strict=True)
    gaps = [below - above > 1 + "".join(row).count("\n") for (above, below), row in steps]
    set_apart = header is not False and gaps == [True, False]
    count = 0
    for row in sheet.rows[: min(_TITLE_ROWS, len(sheet.rows) - 1)]:
        by_place = sum(map(bool, row)) < 2 if count else set_apart
        if not (by_place or any(map(_OF_A_TITLE.search, row[:2]))):
            break
        if _opens_with_a_pair(sheet.rows[count:], *_places(row, None, None)):
            break
        count += 1
    rest = sheet.rows[count:]
    if count and header is not False and _opens_with_a_pair(rest, *_places(rest[0], None, None)):
        count -= 1  # directly above the pairs, a row is their header
    if count:
        say(f"The table is taken to start in line {sheet.lines[count]}, below a title.")
    return count


def _opens_with_a_pair(rows: Rows, left: int, right: int) -> bool:
    suffix = next(iter(endings(*_columns(rows[:1], left, right))), None)
    return bool(suffix and suffix in endings(*_columns(rows[1:], left, right)))


def _whole(rows: Rows, left: int, right: int) -> Words:
    whole = [row for row in rows if row[left] and row[right]]
    if len(whole) < len(rows):
        say(f"Rows left out for lacking a word: {len(rows) - len(whole):,}.")
    return _columns(whole, left, right)


def _columns(rows: Rows, left: int, right: int) -> Words:
    return [row[left] for row in rows], [row[right] for row in rows]
