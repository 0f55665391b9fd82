"""The feature sets that the studies compare, and what each costs to compute."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satscope.errors import InputError
from satscope.features.groups import SETS, columns_of, groups_of
from satscope.tables.parquet import typed
from satscope.tables.schema import FINISHED, SCHEMAS

# Trees work in single precision, and distances square their input.
LARGEST = 1e30


@dataclass(frozen=True)
class FeatureSet:
    """Columns of the features: those that a learner sees, its seconds, and its groups' statuses."""

    name: str
    columns: tuple[str, ...]
    costs: tuple[str, ...] = ()
    statuses: tuple[str, ...] = ()

    def values(self, rows: pd.DataFrame) -> NDArray[np.float64]:
        """A column a feature, NaN where unknown."""
        if absent := [column for column in self.columns if column not in rows]:
            raise InputError(f"feature set '{self.name}': no column {', '.join(absent)}")
        values = rows[list(self.columns)].to_numpy(np.float64, na_value=np.nan)
        return np.where(np.isfinite(values), values.clip(-LARGEST, LARGEST), np.nan)

    def measured(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The seconds of each step: 0 if no group had need of it, NaN if it did not finish."""
        seconds = rows.filter(self.costs).astype(float)
        statuses = rows.reindex(columns=self.statuses)
        finished = statuses.isin(FINISHED).all(axis=1) & bool(self.statuses)
        return seconds.where(~finished, seconds.fillna(0), axis=0)

    def seconds(self, rows: pd.DataFrame) -> "pd.Series[float]":
        """Each row's cost, NaN if the set has no timings.

        A step that did not finish is charged the most that it took on any row.
        """
        measured = self.measured(rows)
        return measured.fillna(measured.max()).sum(axis=1, min_count=1)


def own_set(name: str, parts: Iterable[str] | None = None) -> FeatureSet:
    """One of satscope's sets, or a union of `parts`. It pays for reading and for each step once."""
    groups = groups_of([name] if parts is None else parts)
    steps = dict.fromkeys(step for group in groups for step in (*group.steps, group.name))
    return FeatureSet(
        name,
        tuple(columns_of(groups, details=False)),
        tuple(f"{step}_seconds" for step in ("read", *steps)),
        tuple(f"{group.name}_status" for group in groups),
    )


THE_FIVE = own_set("structure")
SIZE = FeatureSet("size", ("variables", "clauses"), ("read_seconds",))
NO_FEATURES = FeatureSet("none", ())
RESERVED_NAMES = (*SETS, "all", SIZE.name, NO_FEATURES.name, *THE_FIVE.columns)


def computed_sets(features: pd.DataFrame) -> list[FeatureSet]:
    """Each of our sets that `features` holds, then `all` of them; equal sets count once."""
    held = [name for name in SETS if set(own_set(name).columns) <= set(features.columns)]
    distinct: dict[frozenset[str], FeatureSet] = {}
    for each in (*map(own_set, held), own_set("all", held)):
        distinct.setdefault(frozenset(each.columns), each)
    return [each for each in distinct.values() if each.columns]


def compared_sets(
    features: pd.DataFrame, extra_features: pd.DataFrame
) -> tuple[pd.DataFrame, list[FeatureSet]]:
    """`features` with the user's columns, named `SET/FEATURE`; and our sets, then the user's."""
    sets = computed_sets(features)
    for name, rows in extra_features.groupby("feature_set", sort=False):
        rows = rows.assign(column=f"{name}/" + rows["feature"])
        columns, costs = (tuple(rows["column"][rows["is_cost"] == c].unique()) for c in (0, 1))
        sets.append(FeatureSet(str(name), columns, costs))
        wide = rows.set_index(["instance", "column"])["value"].unstack()
        features = features.join(wide, on="instance")
    return features, sets


def describe_sets(features: pd.DataFrame, sets: Sequence[FeatureSet]) -> pd.DataFrame:
    """The table `feature_sets`, over the instances that were read."""
    read = features.dropna(subset="gbd_hash")
    rows = []
    for each in sets:
        known, seconds = ~np.isnan(each.values(read)), each.seconds(read).dropna()
        rows.append(
            {
                "feature_set": each.name,
                "features": len(each.columns),
                "instances": known.any(axis=1).sum(),
                "null_share": 1 - known.mean() if known.size else None,
                "mean_seconds": seconds.mean(),
                "median_seconds": seconds.median(),
                "longest_seconds": seconds.max(),
                "total_seconds": seconds.sum(min_count=1),
            }
        )
    return typed(pd.DataFrame(rows), SCHEMAS["feature_sets"])
