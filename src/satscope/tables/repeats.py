"""Which run counts where a solver ran more than once on an instance."""

import pandas as pd


def median_runs(runs: pd.DataFrame, key: list[str], cost: list[str]) -> pd.DataFrame:
    """For each `key`, the row of the median run by `cost`; of two middle runs, the worse."""
    ordered = runs.sort_values(cost, kind="stable")
    repeats = ordered.groupby(key)[cost[0]]
    return ordered[repeats.cumcount() == repeats.transform("size") // 2]
