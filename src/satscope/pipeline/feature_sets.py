"""Join the user's tables of features to the instances, and list the sets that are compared."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from satscope.atomic import write_text
from satscope.errors import InputError
from satscope.formula.files import printable
from satscope.studies.feature_sets import RESERVED_NAMES, compared_sets, describe_sets
from satscope.tables.extra_features import ExtraFeatures, read_extra_features
from satscope.tables.parquet import read_table, typed, write_table
from satscope.tables.schema import SCHEMAS


def set_names(files: Iterable[Path]) -> dict[str, Path]:
    """A set has its file's name, without the ending unless one of our sets is called that."""
    named: dict[str, Path] = {}
    for file in files:
        ours = all(part in RESERVED_NAMES for part in file.stem.split("+"))
        name = printable(f"{file.stem}{file.suffix or '.csv'}" if ours else file.stem)
        if named.setdefault(name, file) != file:
            raise InputError(
                f"extra_features: {named[name]} and {file} would both be '{name}'; rename one"
            )
    return named


def read_files(files: Iterable[Path], features: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The tables `extra_features` and `unmatched_features`, of all the files."""
    read = [read_extra_features(file, name, features) for name, file in set_names(files).items()]
    return {
        table: pd.concat(
            [typed(pd.DataFrame(), SCHEMAS[table]), *(vars(r)[table] for r in read)]
        ).reset_index(drop=True)
        for table in ExtraFeatures.__dataclass_fields__
    }


def notes(tables: dict[str, pd.DataFrame]) -> Iterator[str]:
    """A line for each of the user's sets in the result of `read_files`."""
    for name, rows in tables["extra_features"].groupby("feature_set", sort=False):
        strays = tables["unmatched_features"].query("feature_set == @name")
        columns, lacking, surplus = (
            strays["name"][strays["kind"] == kind] for kind in ("column", "instance", "row")
        )
        matched, costs = rows["instance"].nunique(), rows["feature"][rows["is_cost"]].unique()
        parts = [
            f"extra_features: {name} has {rows['feature'].nunique() - len(costs):,} feature(s) "
            f"for {matched:,} of the {matched + len(lacking):,} instances",
            f"its cost is {', '.join(map(repr, costs))}" if len(costs) else "it states no cost",
            f"not read: {', '.join(map(repr, columns))}" if len(columns) else "",
            f"{len(surplus):,} row(s) match no instance" if len(surplus) else "",
        ]
        yield "; ".join(filter(None, parts))


def gather_feature_sets(request: Path, features_table: Path) -> None:
    """Write `feature_sets` and the tables of `read_files` beside the features."""
    job, features = json.loads(request.read_bytes()), read_table(features_table).rows
    tables = read_files(map(Path, job["settings"]["extra_features"]), features)
    tables["feature_sets"] = describe_sets(*compared_sets(features, tables["extra_features"]))
    for name, rows in tables.items():
        write_table(features_table.with_stem(name), rows, job["settings"])
    write_text(Path(job["notes"]), "\n".join(notes(tables)))
