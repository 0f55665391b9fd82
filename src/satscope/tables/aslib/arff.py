"""Weka's ARFF in and out. SciPy's reader will not do: it has no string attributes."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

import pandas as pd

from satscope.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_CELL = re.compile(rf"""\s*({_QUOTED}|(?:[^'",\s][^,]*?)??)\s*(,|$|(?<=[\s'"])%.*$)""")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|(\w+))", re.I)
_NEEDS_CARE = re.compile(r"""['"%]""")
_PLAIN = re.compile(r"[\w./+-]+", re.ASCII)
_NUMERIC = ("numeric", "real", "integer")
_UNESCAPED = {"n": "\n", "r": "\r", "t": "\t"}
_ESCAPED = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"})

Cells = list[str | None]


def fault(path: Path, line: object, cause: str) -> InputError:
    return InputError(f"{path}: line {line}: {cause}")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise InputError(f"{path}: no such file, and an ASlib scenario needs it") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text") from None


def read_arff(path: Path, text: Collection[str] = ()) -> pd.DataFrame:
    """Rows indexed by line number: floats, strings, and categories for nominal attributes.

    Attributes named in the lower-case `text` stay strings, whatever type they declare.
    """
    kinds: dict[str, str | Cells] = {}
    rows: dict[int, Cells] = {}
    for number, line in _lines(path):
        if line.startswith("@") and not rows and not line.lower().startswith("@attribute"):
            continue
        if line.startswith("@") and not rows:
            name, kind = _attribute(path, number, line)
            if name in kinds:
                raise fault(path, number, f"a second attribute is named '{name}'")
            kinds[name] = "string" if name.lower() in text else kind
        elif kinds:
            if line.startswith("{"):
                raise fault(path, number, "sparse rows are not supported; write every value")
            rows[number] = _cells(path, number, line if "," in line else line.replace("\t", ","))
            if len(rows[number]) != len(kinds):
                raise fault(path, number, f"{len(rows[number])} values for {len(kinds)} attributes")
    if not kinds:
        raise InputError(f"{path}: not an ARFF file, since no line starts with @ATTRIBUTE")
    cells = pd.DataFrame(list(rows.values()), list(rows), list(kinds), dtype="str")
    return pd.DataFrame({name: _typed(path, cells[name], kind) for name, kind in kinds.items()})


def numbers(path: Path, cells: pd.Series) -> "pd.Series[float]":
    """A column of `read_arff` as floats. R writes NA for a missing one."""
    if cells.dtype == float:
        return cells
    values = []
    for line, cell in zip(cells.index, cells.tolist(), strict=True):
        try:
            values.append(float("nan" if cell == "NA" else cell))
        except ValueError:
            raise fault(path, line, f"{cells.name} is '{cell}', which is no number") from None
    return pd.Series(values, cells.index, float, name=cells.name)


def to_arff(relation: str, rows: pd.DataFrame) -> str:
    """The inverse of `read_arff`; floats keep every digit."""
    header = [f"@ATTRIBUTE {_cell(name)} {_declared(rows[name])}" for name in rows.columns]
    data = [",".join(map(_cell, row)) for row in rows.itertuples(index=False, name=None)]
    return "\n".join([f"@RELATION {_cell(relation)}", "", *header, "", "@DATA", *data, ""])


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(str.strip, read_text(path).split("\n")), 1):
        if line.strip(", \t") and not line.startswith("%"):
            yield number, line


def _attribute(path: Path, number: int, line: str) -> tuple[str, str | Cells]:
    if not (match := _ATTRIBUTE.match(line)):
        raise fault(path, number, "expected @ATTRIBUTE, a name and a type")
    name, levels, kind = match.groups()
    if kind and kind.lower() not in (*_NUMERIC, "string", "date"):
        raise fault(path, number, f"'{kind}' is no type; put quotes round a name with spaces")
    return _unquoted(name), kind.lower() if kind else _cells(path, number, levels)


def _cells(path: Path, number: int, line: str) -> Cells:
    if not _NEEDS_CARE.search(line):
        return [None if cell in ("?", "") else cell for cell in map(str.strip, line.split(","))]
    cells: Cells = []
    at = 0
    while match := _CELL.match(line, at):
        cells.append(None if match[1] in ("?", "") else _unquoted(match[1]))
        if match[2] != ",":
            return cells
        at = match.end()
    raise fault(path, number, "a quotation mark is not closed at the end of its value")


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda match: _UNESCAPED.get(match[1], match[1]), token[1:-1])


def _typed(path: Path, cells: pd.Series, kind: str | Cells) -> pd.Series:
    if isinstance(kind, str):
        return numbers(path, cells) if kind in _NUMERIC else cells
    levels = dict.fromkeys(filter(None, [*kind, *cells.dropna().unique()]))
    return cells.astype(pd.CategoricalDtype(list(levels)))


def _declared(column: pd.Series) -> str:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return f"{{{', '.join(map(_cell, column.cat.categories))}}}"
    return "NUMERIC" if pd.api.types.is_numeric_dtype(column) else "STRING"


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return value if _PLAIN.fullmatch(value) else f"'{value.translate(_ESCAPED)}'"
    return "?" if pd.isna(value) else repr(float(value)).removesuffix(".0")
