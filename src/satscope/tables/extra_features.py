"""A user's own table of features, joined to the instances as published runtimes are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from satscope.errors import InputError
from satscope.tables.parquet import typed
from satscope.tables.published.cells import meanings, read_times
from satscope.tables.published.join import Label, Match, Matcher
from satscope.tables.published.layout import HASHES, NAMES, heading_key
from satscope.tables.published.unmatched import unmatched_rows, without_rows
from satscope.tables.schema import SCHEMAS
from satscope.tables.sheet import Sheet, read_sheet

_KEYS = (*HASHES, *NAMES)
_LABEL = re.compile(
    r"id|no|nr|row|index(_level_\d+)?|unnamed_\d+|\w*_id|isohash\d*|md5|"
    r"family|class|label|category|domain|status|result"
)
_TIMING = re.compile(r"(cpu|wall|run|feature)?time|timing|sec(ond)?s?|duration|elapsed|cpu")
_OTHER_UNIT = re.compile(r"(?i)[^a-z](ms|millis(econds)?|minutes|hours)\W*$|[(\[](min|h)[)\]]$")
_NUMBER = r"(?i)[-+−]?[.,]?[0-9][0-9.,' \u00a0\u202f]*(?:e[-+]?[0-9]+)?(?: ?s)?"
_SPELLINGS = {"true": "1", "false": "0", "empty": ""}
_NO_VALUE = ("", "timeout", "memout", "crash")


@dataclass(frozen=True)
class ExtraFeatures:
    """Rows of the tables of these names; `docs/classification.md` gives their columns."""

    extra_features: pd.DataFrame
    unmatched_features: pd.DataFrame


def read_extra_features(path: Path, name: str, instances: pd.DataFrame) -> ExtraFeatures:
    """The file as the feature set `name`, on `instances` (`instance`, `gbd_hash`)."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file of features")
    is_parquet = path.suffix.lower() in (".parquet", ".pq")
    sheet = _parquet_sheet(path) if is_parquet else read_sheet(path, _KEYS, heading_key)
    if not sheet.rows:
        raise InputError(f"{path}: the table has no rows")
    cells = pd.DataFrame(sheet.rows, dtype="str")
    keys = [heading_key(heading) for heading in sheet.header]
    names, hashes = (
        next((cells[keys.index(k)].tolist() for k in wanted if k in keys), [""] * len(cells))
        for wanted in (NAMES, HASHES)
    )
    labels = list(map(Label, names, map(str.lower, hashes)))

    columns = {sheet.header[at]: cells[at] for at, key in enumerate(keys) if key not in _KEYS}
    ignored = dict(_ignored(columns))
    costs = [heading for heading in columns if heading not in ignored and _is_timing(heading)]
    if totals := [heading for heading in costs if "total" in _words(heading)]:
        ignored |= {h: f"it is a part of '{totals[0]}'" for h in costs if h != totals[0]}
    kept = {heading: column for heading, column in columns.items() if heading not in ignored}
    if not kept.keys() - costs:
        raise InputError(f"{path}: found no column of numbers that could be a feature")
    values = _numbers(sheet, kept)
    for heading in values.filter(costs):
        for row in values.index[values[heading] < 0]:
            raise sheet.fault(row, f"the time under '{heading}' is negative")

    first_rows = _first_rows(sheet, labels, values.drop(columns=costs, errors="ignore"))
    matcher = Matcher(instances, first_rows)
    matches = {label: matcher.match(label) for label in first_rows}
    row_of = {i: first_rows[label] for i, label in _chosen(instances, matches).items()}
    if not row_of:
        raise sheet.fault(0, f"{matches[labels[0]].reason}, and no other row matches an instance")
    joined = values.loc[list(row_of.values())].set_axis(pd.Index(row_of, name="instance"))
    tidy = joined.melt(var_name="feature", ignore_index=False).reset_index()

    lacking = without_rows(set(instances["instance"]) - set(row_of), matches)
    lines = {label: sheet.lines[row] for label, row in first_rows.items()}
    strays = unmatched_rows(ignored, lacking, matches, lines).assign(feature_set=name)
    tidy = tidy.assign(feature_set=name, is_cost=tidy["feature"].isin(costs))
    return ExtraFeatures(
        typed(tidy, SCHEMAS["extra_features"]), typed(strays, SCHEMAS["unmatched_features"])
    )


def _parquet_sheet(path: Path) -> Sheet:
    """A row's number stands for its line."""
    try:
        table = pq.ParquetFile(path).read()
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: not a Parquet table ({error})") from None
    header = table.column_names
    if not any(heading_key(heading) in _KEYS for heading in header):
        raise InputError(f"{path}: found no column named {' or '.join(_KEYS)}")
    if len(set(header)) < len(header):
        raise InputError(f"{path}: two columns are named '{max(header, key=header.count)}'")
    columns = [["" if v is None else str(v).strip() for v in c.to_pylist()] for c in table.columns]
    rows = list(map(list, zip(*columns, strict=True)))
    return Sheet(path, header, rows, list(range(1, len(rows) + 1)))


def _words(heading: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).lower())


def _is_timing(heading: str) -> bool:
    return any(map(_TIMING.fullmatch, _words(heading))) or heading.endswith(("(s)", "[s]"))


def _filled(cells: "pd.Series[str]") -> "pd.Series[str]":
    """The cells that claim to hold a value."""
    spelt = cells.str.lower().map(_SPELLINGS).fillna(cells)
    return spelt[~meanings(spelt).isin(_NO_VALUE)]


def _ignored(columns: "dict[str, pd.Series[str]]") -> Iterator[tuple[str, str]]:
    for heading, cells in columns.items():
        numeric = _filled(cells).str.fullmatch(_NUMBER)
        if not heading or _LABEL.fullmatch(heading_key(heading)):
            yield heading, "by its name it labels the rows"
        elif _OTHER_UNIT.search(heading):
            yield heading, "it is a timing, but not in seconds"
        elif 2 * numeric.sum() < len(numeric) or numeric.empty:
            yield heading, "it does not hold numbers"


def _numbers(sheet: Sheet, columns: "dict[str, pd.Series[str]]") -> pd.DataFrame:
    """NaN where a cell has no value. All the columns share one decimal mark."""
    filled = pd.concat({heading: _filled(cells) for heading, cells in columns.items()})
    cells = filled.droplevel(0)
    sizes = read_times(sheet, cells.str.replace("^[-+−]", "", regex=True))["seconds"].to_numpy()
    for heading, row, cell in filled[np.isnan(sizes)].reset_index().itertuples(index=False):
        raise sheet.fault(row, f"'{cell}' under '{heading}' is not a number")
    signed = pd.Series(np.where(cells.str.match("[-−]"), -sizes, sizes), filled.index)
    finite = signed.where(np.isfinite(sizes))
    return finite.unstack(0).reindex(index=range(len(sheet.rows)), columns=list(columns))


def _first_rows(sheet: Sheet, labels: list[Label], features: pd.DataFrame) -> dict[Label, int]:
    first_rows: dict[Label, int] = {}
    for row, label in enumerate(labels):
        first = first_rows.setdefault(label, row)
        if first != row and any(label) and not features.iloc[row].equals(features.iloc[first]):
            raise sheet.fault(
                row,
                f"'{label.name or label.hash}' has other values on line {sheet.lines[first]}; "
                "keep one row",
            )
    return first_rows


def _chosen(instances: pd.DataFrame, matches: dict[Label, Match]) -> dict[str, Label]:
    """Each instance's row. Copies of a formula share one: the first by name of those that match."""
    by_formula = {
        instance.hash or instance.name: label
        for label in sorted(matches, reverse=True)
        if not matches[label].reason
        for instance in matches[label].instances
    }
    formulas = instances["gbd_hash"].fillna(instances["instance"])
    pairs = sorted(zip(instances["instance"], formulas, strict=True))
    return {name: by_formula[formula] for name, formula in pairs if formula in by_formula}
