"""Read a table of text as spreadsheets and editors save it."""

import csv
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, product
from pathlib import Path

from satscope.errors import InputError

MAX_BYTES = 1 << 30
_SEPARATORS = "\t,;|"
_TITLE_LINES = 100
_KEYS_SHOWN, _CHARACTERS_SHOWN = 5, 200
_Numbered = dict[int, list[str]]  # rows by their last line


@dataclass(frozen=True)
class Sheet:
    """Trimmed cells. Every row is as long as `header`, and `lines` holds its line number."""

    path: Path
    header: list[str]
    rows: list[list[str]]
    lines: list[int]

    def find(self, names: Collection[str]) -> int | None:
        """The position of the first of the lower-case `names` that the header has."""
        folded = [cell.casefold() for cell in self.header]
        return next((folded.index(name) for name in names if name in folded), None)

    def column(self, *names: str) -> list[str]:
        """The cells under the first of `names` in the header; all empty if there is none."""
        at = self.find(names)
        return ["" if at is None else row[at] for row in self.rows]

    def fault(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}: line {self.lines[row]}: {cause}")


def read_sheet(
    path: Path, keys: Collection[str], fold: Callable[[str], str] = str.casefold
) -> Sheet:
    """The header is a row with a cell that folds to a key; it sets the separator."""
    with _opened(path) as lines:
        first, separator = _find_header(lines, lambda cell: fold(cell) in keys)
        if not separator:
            wanted = " or ".join(list(keys)[:_KEYS_SHOWN])
            raise InputError(f"{path}: found no header with a column named {wanted}{_top(lines)}")
        body = _numbered(lines, first, separator)
    header = next(iter(body.values()))
    names = [cell.casefold() for cell in header if cell]
    if len(set(names)) < len(names):
        raise InputError(f"{path}: two columns are named '{max(names, key=names.count)}'")
    return _sheet(
        path, lines, separator, header, {n: row for n, row in body.items() if row != header}
    )


def read_grid(path: Path) -> Sheet:
    """A table of two or more columns that may have no header; its first row is among the rows.

    The separator is the one that gives most of the first lines one width. Narrower lines above
    the first of those are a title.
    """
    with _opened(path) as lines:
        widths = {s: [len(_cells(line, s)) for line in lines[:_TITLE_LINES]] for s in _SEPARATORS}
        shapes = Counter((s, width) for s in _SEPARATORS for width in widths[s] if width > 1)
        if not shapes:
            raise InputError(f"{path}: found no two columns separated by tabs, ',', ';' or '|'")
        (separator, width), _ = shapes.most_common(1)[0]
        first = next(at for at, each in enumerate(widths[separator]) if each >= width)
        body = _numbered(lines, first, separator)
    return _sheet(path, lines, separator, [""] * len(next(iter(body.values()))), body)


@contextmanager
def _opened(path: Path) -> Iterator[list[str]]:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a sheet may have at most {MAX_BYTES >> 20} MB")
    unreadable = InputError(
        f"{path}: not UTF-8 text; save the sheet as 'CSV UTF-8', "
        "and not as a workbook, Parquet, 'Unicode Text' or Excel's plain 'CSV'"
    )
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = file.readlines()
        if "\0" in "".join(lines):
            raise unreadable
        yield lines
    except UnicodeDecodeError:
        raise unreadable from None
    except csv.Error as error:
        raise InputError(f"{path}: not a CSV or TSV sheet ({error})") from None


def _numbered(lines: list[str], first: int, separator: str) -> _Numbered:
    reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True)
    rows = {first + reader.line_num: cells for cells in reader if cells}  # noqa: B035
    cells = list(chain.from_iterable(rows.values()))
    if all(cells) and list(map(str.strip, cells)) == cells:  # far quicker than trimming each row
        return rows
    return {line: kept for line, row in rows.items() if (kept := _trimmed(row))}


def _sheet(
    path: Path, lines: list[str], separator: str, header: list[str], body: _Numbered
) -> Sheet:
    width, quoted = len(header), '"' in "".join(lines)
    for line, cells in body.items():
        if quoted and "\n" in "".join(cells) and lines[line - 1].count('"') % 2 == 0:
            raise InputError(f"{path}: a quotation mark above line {line} is never closed")
        if len(cells) > width:
            raise InputError(
                f"{path}: line {line}: {len(cells)} cells under {width} columns; "
                f"put quotes round a cell that holds {separator!r}"
            )
        if len(cells) < width:
            cells.extend([""] * (width - len(cells)))
    return Sheet(path, header, list(body.values()), list(body))


def _find_header(lines: list[str], is_key: Callable[[str], bool]) -> tuple[int, str]:
    """The first row with a key. A title may hold one too, so a wider row below a gap wins."""
    found, width = (0, ""), 0
    for (number, line), separator in product(enumerate(lines[:_TITLE_LINES]), _SEPARATORS):
        if not width or not lines[number - 1].strip(f"{_SEPARATORS} \n"):
            cells = _cells(line, separator)
            if len(cells) > width and any(map(is_key, cells)):
                found, width = (number, separator), len(cells)
    return found


def _top(lines: list[str]) -> str:
    line = next(filter(None, map(str.strip, lines)), "")
    return f"; the file starts with {line[:_CHARACTERS_SHOWN]!r}" if line else "; the file is empty"


def _cells(line: str, separator: str) -> list[str]:
    return _trimmed(next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))


def _trimmed(cells: list[str]) -> list[str]:
    cells = [*map(str.strip, cells)]
    while cells and not cells[-1]:
        cells.pop()
    return cells
