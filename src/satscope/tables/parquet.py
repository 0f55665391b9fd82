"""Typed tables on disk, each with its format version, the package version and its settings."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from satscope import __version__
from satscope.atomic import replacing
from satscope.errors import InputError
from satscope.tables.schema import FORMAT_VERSION, SCHEMAS, Schema

_KEY = b"satscope"
_DTYPES: dict[type, Any] = {str: "str", int: "Int64", float: "float64", bool: "boolean"}


@dataclass(frozen=True)
class Table:
    """The rows of a table, the settings behind them, and facts about the table as a whole."""

    rows: pd.DataFrame
    settings: dict[str, Any]
    about: dict[str, Any]


def typed(rows: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """Exactly the schema's columns, in its order and types. A missing column is all null."""
    dtypes = {name: _DTYPES[kind] for name, kind in schema.items()}
    return rows.reindex(columns=list(schema)).astype(dtypes).reset_index(drop=True)


def write_table(
    path: Path,
    rows: pd.DataFrame,
    settings: Mapping[str, Any],
    *,
    schema: Schema | None = None,
    about: Mapping[str, Any] | None = None,
) -> None:
    """Write `rows` atomically. The schema defaults to that of the table the file is named for."""
    table = pa.Table.from_pandas(typed(rows, schema or SCHEMAS[path.stem]), preserve_index=False)
    header = {
        "format_version": FORMAT_VERSION,
        "satscope_version": __version__,
        "settings": dict(settings),
        "about": dict(about or {}),
    }
    table = table.replace_schema_metadata({**table.schema.metadata, _KEY: json.dumps(header)})
    with replacing(path) as scratch:
        pq.write_table(table, scratch, compression="zstd")


def read_table(path: Path) -> Table:
    try:
        table = pq.ParquetFile(path).read()
        header = json.loads(table.schema.metadata[_KEY])
    except (OSError, pa.ArrowInvalid, KeyError, TypeError) as error:
        raise InputError(
            f"{path}: not a whole table of satscope's ({error}); a run rebuilds one that is deleted"
        ) from None
    if header["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path}: written by satscope {header['satscope_version']}; upgrade")
    return Table(table.to_pandas(), header["settings"], header["about"])
