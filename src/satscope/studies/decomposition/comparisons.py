"""The loop against each rival, on the same formulas, with 95% intervals."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from satscope.studies.intervals import paired_gain, percentile_interval, resampled_means
from satscope.tables.schema import SOLVED

_OURS = "decomposition"
_RESAMPLES = 2000
_FEWEST = 5  # formulas for an interval


def compare(tables: Mapping[str, pd.DataFrame], seed: int) -> pd.DataFrame:
    """A row for each measure, rival and kind of formula. A positive gain favours the loop.

    Shares are compared by the difference of their means. Costs are compared by geometric means,
    on the formulas that either side solves, and their gain is the rival's over ours, less 1.
    """
    instances = tables["decomposition_instances"]
    kinds = instances[instances["counted"]].set_index("instance")["kind"]
    runs = tables["decomposition_cdcl"].dropna(subset="conflicts")
    runs = runs.assign(solved=runs["status"].isin(SOLVED), conflicts=runs["conflicts"] + 1)
    solved = _by_rival(runs, "phases", "solved")
    measures = {
        "satisfied_fraction": _by_rival(tables["decomposition"], "method", "satisfied_fraction"),
        "solved": solved,
        **{cost: _by_rival(runs, "phases", cost) for cost in ("conflicts", "seconds")},
    }
    rows = []
    for measure, rivals in measures.items():
        is_cost = measure in ("conflicts", "seconds")
        for rival, pairs in rivals.items():
            usable = pairs[solved[rival].any(axis=1)] if is_cost else pairs
            for kind, chosen in _by_kind(usable, kinds):
                ours, theirs = chosen.to_numpy().T
                summary = _cost(ours, theirs, seed) if is_cost else _share(ours, theirs, seed)
                if measure == "solved":  # the bootstrap has no spread where the two always agree
                    ends = paired_gain(ours > 0, theirs > 0)
                    summary |= dict(zip(("gain_low", "gain_high"), ends, strict=True))
                rows.append({"measure": measure, "rival": rival, "kind": kind} | summary)
    return pd.DataFrame(rows)


def _by_rival(rows: pd.DataFrame, column: str, value: str) -> dict[str, pd.DataFrame]:
    """Our value and the rival's, for the instances that have both."""
    wide = rows.pivot(index="instance", columns=column, values=value).astype(float)
    rivals = [name for name in rows[column].unique() if name != _OURS and _OURS in wide]
    return {rival: wide[[_OURS, rival]].dropna() for rival in rivals}


def _by_kind(pairs: pd.DataFrame, kinds: "pd.Series[str]") -> Iterator[tuple[str, pd.DataFrame]]:
    for kind in ("all", "dense", "uniform"):
        names = kinds.index if kind == "all" else kinds.index[kinds == kind]
        if len(chosen := pairs[pairs.index.isin(names)]):
            yield kind, chosen


def _share(ours: np.ndarray, theirs: np.ndarray, seed: int) -> dict[str, Any]:
    gains, ends = ours - theirs, np.full(2, np.nan)
    if len(gains) >= _FEWEST:
        ends = percentile_interval(resampled_means(gains, _RESAMPLES, seed))
    return {
        "formulas": len(gains),
        "wins": int((gains > 0).sum()),
        "losses": int((gains < 0).sum()),
        "ours": ours.mean(),
        "theirs": theirs.mean(),
        "gain": gains.mean(),
        "gain_low": ends[0],
        "gain_high": ends[1],
    }


def _cost(ours: np.ndarray, theirs: np.ndarray, seed: int) -> dict[str, Any]:
    logs = _share(-np.log(np.maximum(ours, 1e-6)), -np.log(np.maximum(theirs, 1e-6)), seed)
    means = {side: np.exp(-logs[side]) for side in ("ours", "theirs")}
    return logs | means | {end: np.expm1(logs[end]) for end in ("gain", "gain_low", "gain_high")}
