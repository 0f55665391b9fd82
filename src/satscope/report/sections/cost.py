"""The CPU time of each feature set, and of each step from a file to its features."""

from collections.abc import Iterator

import pandas as pd

from satscope.report.blocks import Column, Finding, Listing, Section
from satscope.report.run import Run
from satscope.report.wording import SYMBOLS, set_label

_TITLE = "Cost"
_SUFFIX = "_seconds"
_STEPS = {
    "read": "reading the file",
    "vig": "building the VIG",
    "cvig": "building the CVIG",
    "connect": "finding the components",
    "louvain": "finding the VIG’s communities",
    "reduce": "simplifying the formula",
    "literal_index": "indexing the literals",
} | {feature: f"computing {symbol}" for feature, symbol in SYMBOLS.items()}
_OUTCOMES = {"solved": "Solved", "skipped": "Skipped"}
_TIMES = (
    Column("median_seconds", "Median (s)", ",.4f"),
    Column("longest_seconds", "Longest (s)", ",.4f"),
    Column("total_seconds", "Total (s)", ",.3f"),
)
_COLUMNS = (
    Column("step", "Step"),
    Column("instances", "Instances", ",d"),
    *_TIMES,
    Column("share", "Share", ".1%"),
)


def section(run: Run) -> Section:
    features = run.rows("features")
    seconds = features.filter(regex=f"{_SUFFIX}$").dropna(axis=1, how="all")
    each = seconds.dropna(how="all").sum(axis=1)
    if not each.sum():
        return Section(_TITLE)
    steps = [name.removesuffix(_SUFFIX) for name in seconds.columns]
    rows = pd.DataFrame(
        {
            "step": [_STEPS.get(step, f"the group “{step}”") for step in steps],
            "instances": seconds.count(),
            "median_seconds": seconds.median(),
            "longest_seconds": seconds.max(),
            "total_seconds": seconds.sum(),
            "share": seconds.sum() / each.sum(),
        }
    )
    statuses = features.reindex(columns=[f"{step}_status" for step in steps])
    rows = rows.assign(**{word: statuses.isin([word]).sum().to_numpy() for word in _OUTCOMES})
    outcomes = [Column(word, title, ",d") for word, title in _OUTCOMES.items() if rows[word].any()]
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
    if outcomes:
        caption += (
            " A group leaves nulls, and is not at fault, where the formula was solved before it "
            "could be measured or was skipped as too large for it."
        )
    by_step = Listing("cost", "CPU time by step", caption, [*_COLUMNS, *outcomes], rows)
    return Section(_TITLE, [finding], [*_by_set(run), by_step])


def _by_set(run: Run) -> Iterator[Listing]:
    if not run.has("feature_sets") or len(rows := run.rows("feature_sets")) < 2:
        return
    columns = [
        Column("label", "Set"),
        Column("features", "Features", ",d"),
        Column("instances", "Instances with values", ",d", in_latex=False),
        Column("null_share", "Null", ".1%"),
        Column("mean_seconds", "Mean (s)", ",.4f"),
        *_TIMES,
    ]
    caption = (
        "Each of satscope’s sets pays for reading the file and for each step that it needs once, "
        "so the rows overlap. Your own sets cost the sum of their timings. A step that did not "
        "finish is charged the longest time measured for it."
    )
    labelled = rows.assign(label=rows["feature_set"].map(set_label))
    yield Listing("cost-by-set", "CPU time by feature set", caption, columns, labelled)


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms" if seconds < 0.1 else f"{seconds:,.1f} s"
