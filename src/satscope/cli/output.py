"""Print or save rows as an aligned table, CSV, JSON or Parquet."""

import csv
import io
import json
import sys
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from satscope.atomic import write_text
from satscope.errors import InputError
from satscope.tables.spreadsheet import as_text

Rows = Sequence[Mapping[str, Any]]


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def none_for_a_dash(output: Path | None) -> Path | None:
    return None if output == Path("-") else output


FormatOption = Annotated[
    Format | None,
    typer.Option("--format", help="Default: as the suffix of --output says, or else table."),
]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        dir_okay=False,
        callback=none_for_a_dash,
        help="Save as .csv, .json, .parquet or text.",
    ),
]
SeedOption = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Seed of what is random.")]


def check_output(output: Path | None) -> None:
    """Refuse, before any work, to write where a slip of the hand would destroy a formula."""
    from satscope.formula.files import is_formula_name

    if output == Path("-"):
        raise InputError("this cannot go to standard output; give a file's name in place of -")
    if output and any(is_formula_name(path.name) for path in (output, output.resolve())):
        raise InputError(f"{output}: that is a formula's name, and the output would replace it")


def emit(
    rows: Rows,
    columns: Mapping[str, type],
    style: Format | None,
    output: Path | None,
    settings: Mapping[str, Any] | None = None,
) -> None:
    suffix = output.suffix.lower().lstrip(".") if output else ""
    if output and style is None and suffix == "parquet":
        import pandas as pd

        from satscope.tables.parquet import write_table

        write_table(output, pd.DataFrame(list(rows)), settings or {}, schema=columns)
        return
    render = {"csv": _csv, "json": _json}.get(style or suffix, _table)
    text = render([[row.get(name) for name in columns] for row in rows], list(columns))
    if output:
        write_text(output.resolve() if output.is_file() else output, text)
    else:
        sys.stdout.write(text)


def _json(rows: list[list[Any]], names: list[str]) -> str:
    lines = (json.dumps(dict(zip(names, row, strict=True)), allow_nan=False) for row in rows)
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _csv(rows: list[list[Any]], names: list[str]) -> str:
    text = io.StringIO()
    cells = ([as_text(v) if isinstance(v, str) else v for v in row] for row in (names, *rows))
    csv.writer(text, lineterminator="\n").writerows(cells)
    return text.getvalue()


def _table(rows: list[list[Any]], names: list[str]) -> str:
    columns = []
    for name, *values in zip(names, *rows, strict=True):
        cells = [name, *map(_cell, values)]
        align = str.rjust if any(isinstance(v, int | float) for v in values) else str.ljust
        width = max(map(len, cells))
        columns.append([align(cell, width) for cell in cells])
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if abs(value) >= 1e-3 or not value else f"{value:.2e}"
    text = "-" if value is None else str(value)
    return text if text.isprintable() else repr(text)
