"""The CPU time of each step from a file to its features."""

import pandas as pd

from satscope.report.blocks import Column, Finding, Listing, Section
from satscope.report.run import Run
from satscope.report.wording import SYMBOLS

_TITLE = "Cost"
_SUFFIX = "_seconds"
_STEPS = {"read": "reading the file", "vig": "building the VIG"} | {
    feature: f"computing {symbol}" for feature, symbol in SYMBOLS.items()
}
_COLUMNS = (
    Column("step", "Step"),
    Column("instances", "Instances", ",d"),
    Column("median_seconds", "Median (s)", ",.4f"),
    Column("longest_seconds", "Longest (s)", ",.4f"),
    Column("total_seconds", "Total (s)", ",.3f"),
    Column("share", "Share", ".1%"),
)


def section(run: Run) -> Section:
    seconds = run.rows("features").filter(regex=f"{_SUFFIX}$").dropna(axis=1, how="all")
    each = seconds.dropna(how="all").sum(axis=1)
    if not each.sum():
        return Section(_TITLE)
    steps = [name.removesuffix(_SUFFIX) for name in seconds.columns]
    rows = pd.DataFrame(
        {
            "step": [_STEPS.get(step, step) for step in steps],
            "instances": seconds.count(),
            "median_seconds": seconds.median(),
            "longest_seconds": seconds.max(),
            "total_seconds": seconds.sum(),
            "share": seconds.sum() / each.sum(),
        }
    )
    dearest = rows.nlargest(1, "share").iloc[0]
    finding = Finding(
        f"The features took {_duration(each.sum())} of CPU time in all.",
        f"The median instance took {_duration(each.median())} and the slowest "
        f"{_duration(each.max())}. The largest share, {dearest['share']:.0%}, went to "
        f"{dearest['step']}.",
    )
    caption = (
        "CPU seconds per instance, as measured when each result was first computed. "
        "Steps that did not finish are not counted."
    )
    return Section(
        _TITLE, [finding], [Listing("cost", "CPU time by step", caption, _COLUMNS, rows)]
    )


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms" if seconds < 0.1 else f"{seconds:,.1f} s"
