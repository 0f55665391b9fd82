"""Compare the methods on the held-out formulas, by geometric means that weight families equally.

An interval resamples the formulas within each family, the same for both methods of a ratio.
"""

from itertools import product

import numpy as np
import pandas as pd

from satscope.studies.intervals import percentile_interval, resampled_means
from satscope.tables.schema import ANSWERS
from satscope.tables.schema.tuning import ALL

METHODS = ("default", "fixed", "paper", "ours", "family-best", "instance-best")
RIVALS = ("default", "fixed", "paper", "family-best")
MEASURES = ("conflicts", "cpu_seconds", "with_features")
_RESAMPLES = 2000
_SHORTEST = 1e-4  # seconds


def chosen(runs: pd.DataFrame, choices: pd.DataFrame, instances: pd.DataFrame) -> pd.DataFrame:
    """A row for each held-out formula and method, with the two that choose in hindsight."""
    tested = runs[runs["purpose"] == "test"].merge(instances[["instance", "family"]])
    cells = tested.assign(
        conflicts=np.log1p(tested["conflicts"].astype(float)),
        cpu_seconds=np.log(tested["cpu_seconds"].clip(_SHORTEST)),
        censored=~tested["status"].isin(ANSWERS),
    ).groupby(["family", "instance", "setting"], as_index=False)
    means = cells.agg(
        conflicts=("conflicts", "mean"),
        cpu_seconds=("cpu_seconds", "mean"),
        runs=("seed", "size"),
        censored=("censored", "sum"),
    ).sort_values("conflicts", kind="stable")
    shared = means.groupby(["family", "setting"], as_index=False).agg(
        cost=("conflicts", "mean"), formulas=("instance", "size")
    )
    shared = shared[shared["formulas"] == shared.groupby("family")["formulas"].transform("max")]
    best = shared.sort_values("cost", kind="stable").drop_duplicates("family")
    rows = pd.concat(
        [
            means.merge(choices),
            means.merge(best[["family", "setting"]]).assign(method="family-best"),
            means.drop_duplicates("instance").assign(method="instance-best"),
        ]
    )
    rows["conflicts"], rows["cpu_seconds"] = np.exp(rows["conflicts"]), np.exp(rows["cpu_seconds"])
    rows["feature_seconds"] = rows["feature_seconds"].fillna(0)
    rows["with_features"] = rows["cpu_seconds"] + rows["feature_seconds"]
    return rows.sort_values(["instance", "method"], ignore_index=True)


def compared(rows: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each method's means, and how many times better it is than each rival; `rows` are `chosen`."""
    methods = [method for method in METHODS if method in set(rows["method"])]
    means, draws, sizes = {}, {}, rows.groupby("family")["instance"].nunique().to_dict()
    for number, (family, part) in enumerate(rows.groupby("family")):
        wide = [part.pivot_table(name, "method", "instance").loc[methods] for name in MEASURES]
        logs = np.log(np.array(wide, np.float64))
        means[family] = logs.mean(axis=-1)
        draws[family] = resampled_means(logs, _RESAMPLES, seed + number)
    for table in (means, draws):
        table[ALL] = np.mean(list(table.values()), axis=0)
    summary, ratios = [], []
    for family, (ours, method) in product(means, enumerate(methods)):
        part = rows[(rows["method"] == method) & ((rows["family"] == family) | (family == ALL))]
        names = {"family": family, "method": method}
        counts = {"formulas": len(part), **part[["runs", "censored"]].sum()}
        summary.append(
            names | counts | dict(zip(MEASURES, np.exp(means[family][:, ours]), strict=True))
        )
        for (measure, name), (theirs, rival) in product(enumerate(MEASURES), enumerate(methods)):
            if rival in RIVALS and rival != method:
                ends = percentile_interval(
                    draws[family][:, measure, theirs] - draws[family][:, measure, ours]
                )
                low, high = (
                    np.exp(ends) if sizes.get(family, max(sizes.values())) > 1 else (None,) * 2
                )
                gain = np.exp(means[family][measure, theirs] - means[family][measure, ours])
                interval = {"gain": gain, "gain_low": low, "gain_high": high}
                ratios.append(names | {"rival": rival, "measure": name} | interval)
    return pd.DataFrame(summary), pd.DataFrame(ratios)


def sensitivity(runs: pd.DataFrame, sweeps: pd.DataFrame, instances: pd.DataFrame) -> pd.DataFrame:
    """By family, parameter and value: the conflicts over those of the defaults on the same trials.

    `sweeps` has each parameter's values and their settings; its first row is the default setting.
    """
    swept = runs[runs["purpose"] == "sweep"].merge(instances[["instance", "family"]])
    swept["cost"] = np.log1p(swept["conflicts"].astype(float))
    defaults = swept.loc[
        swept["setting"] == sweeps["setting"].iloc[0], ["instance", "seed", "cost"]
    ]
    swept = swept.merge(defaults, on=["instance", "seed"], suffixes=("", "_default"))
    swept = sweeps.iloc[1:].merge(
        swept.assign(
            excess=swept["cost"] - swept["cost_default"], censored=~swept["status"].isin(ANSWERS)
        )
    )
    rows = swept.groupby(["family", "parameter", "value"], as_index=False, sort=False).agg(
        runs=("excess", "size"),
        censored=("censored", "sum"),
        conflicts=("cost", "mean"),
        relative=("excess", "mean"),
        error=("excess", "sem"),
    )
    return rows.assign(conflicts=np.exp(rows["conflicts"]), relative=np.exp(rows["relative"]))
