"""Which features the extra trees split on: a part of the classification section."""

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Block, Column, Figure, Finding, Listing
from satscope.report.wording import SYMBOLS, listed, set_label

_CHARTED = 20
_NAMED = 3
_LIMITS = (
    "Importance is a feature’s share of the decrease in impurity over the extra trees, on their "
    "training folds. Correlated features split their share, those with many distinct values are "
    "favoured, and even noise gets some: it shows what the trees used, not what they need."
)
_COLUMNS = (
    Column("feature_set", "Set"),
    Column("feature", "Feature"),
    Column("importance", "Importance", ".2%"),
    Column("importance_min", "Lowest fold", ".2%"),
    Column("importance_max", "Highest fold", ".2%"),
)


def importance_parts(importance: pd.DataFrame) -> tuple[list[Finding], list[Block]]:
    """The finding and the figure are of the set with the most features."""
    if not importance["importance"].any():
        return [], []
    sets = importance.groupby("feature_set", sort=False)
    ranked = pd.concat(
        rows.sort_values("importance", ascending=False, kind="stable")
        for _, rows in sorted(
            sets, key=lambda pair: (not pair[1]["importance"].any(), -len(pair[1]))
        )
    )
    name = ranked["feature_set"].iloc[0]
    widest = ranked[ranked["feature_set"] == name]
    top = widest.head(_CHARTED).assign(label=lambda rows: rows["feature"].replace(SYMBOLS))
    top["key"] = [charts.key(rank, label) for rank, label in enumerate(top["label"])]
    leaders = top.head(_NAMED)
    finding = Finding(
        f"Of {set_label(name)}, the extra trees rely most on {listed(leaders['label'])}.",
        f"These carry {leaders['importance'].sum():.1%} of the importance, where equal shares "
        f"would give them {len(leaders) / len(widest):.1%}. {_LIMITS}",
    )
    base = alt.Chart(charts.ROWS, width=620, height=alt.Step(16)).encode(
        alt.Y("key:N", title=None).axis(labelExpr=charts.NAME_OF_KEY, labelLimit=300, ticks=False),
        tooltip=["label:N", alt.Tooltip("importance:Q", format=".2%")],
    )
    bars = base.mark_bar(color=charts.COLOURS[5]).encode(
        alt.X("importance:Q", title="share of the decrease in impurity").axis(format=".1%")
    )
    ranges = base.mark_rule().encode(x="importance_min:Q", x2="importance_max:Q")
    caption = f"The leading {len(top)} of {set_label(name)}; a line spans the folds. {_LIMITS}"
    return [finding], [
        Figure("importance", "Which features matter", caption, bars + ranges, top),
        Listing(
            "importance",
            "Importance within each set",
            "A set’s shares add up to 1.",
            _COLUMNS,
            ranked,
        ),
    ]
