"""Whether two runs gave the same tables, but for measured times and what derives from them."""

from pathlib import Path

import pandas as pd

# Every column whose name ends in `_seconds` is a measured time too.
_MEASURED = {"runtimes": ["peak_mb", "host", "cpu_model"]}
_COUNTERS = ["conflicts", "decisions", "propagations", "restarts", "flips"]

# These tables follow from the solvers' times. What is left of them says which rows they have.
_DERIVED = {
    "portfolio": ["selector", "role", "feature_set", "held_out", "feature_cost", "formulas"],
    "choices": ["instance", "selector", "feature_set", "held_out", "counted"],
    "portfolio_comparisons": ["feature_set", "rival", "held_out", "feature_cost"],
    "selection": ["selector", "formulas"],
}
_REMARKS_ON_TIMES = ("portfolio_notes",)
_RULES = ("rules", "rules_skipped")  # only the questions about families do not follow from times


def assert_same_tables(a: Path, b: Path) -> None:
    """`a` and `b` are results folders, of runs over the same files at the same paths."""
    names = [sorted(table.name for table in run.glob("tables/*.parquet")) for run in (a, b)]
    assert names[0], f"{a} holds no tables"
    assert names[0] == names[1]
    for name in names[0]:
        left, right = (_repeatable(run / "tables" / name) for run in (a, b))
        pd.testing.assert_frame_equal(left, right, check_exact=True, obj=name)


def _repeatable(table: Path) -> pd.DataFrame:
    rows = pd.read_parquet(table)
    if table.stem in _REMARKS_ON_TIMES:
        return rows.head(0)
    if table.stem in _RULES:
        return rows[rows.question == "family"].reset_index(drop=True)
    if kept := _DERIVED.get(table.stem):
        return rows[kept].sort_values(kept, ignore_index=True)
    if table.stem == "runtimes":  # how far a search got before it was stopped depends on the clock
        rows.loc[rows.status.isin(["timeout", "memout"]), _COUNTERS] = pd.NA
    times = [column for column in rows if column.endswith("_seconds")]
    return rows.drop(columns=times + _MEASURED.get(table.stem, []))
