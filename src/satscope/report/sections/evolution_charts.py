"""The curves of learnt against random clauses: a part of the evolution section.

A cohort is a frame of values, as in `evolution_changes`, with no gap in it.
"""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Figure
from satscope.report.sections.evolution_changes import ADDED
from satscope.report.wording import SYMBOLS, count

_LEGEND = alt.Legend(title=None, labelExpr="datum.value + ' clauses'", symbolOpacity=1)


def overall(cohorts: Mapping[str, pd.DataFrame]) -> Figure:
    """`cohorts` has one for each feature."""
    rows = pd.concat(_curves(cohort).assign(feature=name) for name, cohort in cohorts.items())
    panels = []
    for feature, cohort in cohorts.items():
        base = _base(rows).transform_filter(alt.datum.feature == feature)
        band = base.mark_area(opacity=0.13).encode(
            alt.Y("low:Q", title=SYMBOLS[feature]), alt.Y2("high:Q")
        )
        title = alt.Title(f"n = {len(cohort):,}", fontWeight="normal", fontSize=11)
        layers = [band, *_lines(base, feature)]
        panels.append(alt.layer(*layers, title=title, width=200, height=210))
    caption = "The median over n instances, and a band for their middle half."
    chart = alt.hconcat(*panels, data=charts.ROWS)
    return Figure("evolution-overall", "All families together", caption, chart, rows)


def by_family(feature: str, cohorts: Mapping[str, pd.DataFrame]) -> Figure:
    """`cohorts` has one for each family, and at least one is not empty."""
    sizes = pd.Series({family: len(cohort) for family, cohort in cohorts.items() if len(cohort)})
    keys = charts.keys(sorted(sizes.nlargest(charts.MAX_PANELS).index, key=str.casefold))
    rows = pd.concat(
        _curves(cohorts[family]).assign(family=family, panel=key) for family, key in keys.items()
    )
    columns, width = charts.panel_grid(len(keys))
    width = min(width, 300)
    sizes_shown = (
        alt.Chart()
        .transform_aggregate(instances="max(instances)")
        .transform_calculate(label="'n = ' + format(datum.instances, ',')")
        .mark_text(align="left", baseline="top", x=4, y=4, fontSize=10, color=charts.DARK_GREY)
        .encode(text="label:N")
    )
    lines = _lines(_base(rows), feature, "family:N")
    layers = alt.layer(
        *lines, sizes_shown, data=charts.ROWS, width=width, height=round(width * 0.8)
    )
    caption = "The median over a family’s n instances that reach the end of its curves."
    if absent := len(cohorts) - len(sizes):
        caption += f" No panel, for lack of values at two checkpoints: {count(absent, 'family')}."
    if len(keys) < len(sizes):
        caption += f" Only the {len(keys)} largest of {len(sizes):,} families have a panel."
    name, title = f"evolution-{feature.replace('_', '-')}", f"{SYMBOLS[feature]} by family"
    return Figure(name, title, caption, charts.in_panels(layers, columns, width), rows)


def _curves(cohort: pd.DataFrame) -> pd.DataFrame:
    quartiles = cohort.quantile([0.25, 0.5, 0.75]).set_axis(["low", "median", "high"])
    return quartiles.T.reset_index().assign(instances=len(cohort))


def _base(rows: pd.DataFrame) -> alt.Chart:
    return alt.Chart().encode(
        alt.X("checkpoint:O", title="conflicts")
        .scale(type="point", domain=sorted(set(rows["checkpoint"].tolist())), padding=0.3)
        .axis(
            labelAngle=0,
            labelExpr="format(datum.value, '~s')",
            labelOverlap="greedy",
            labelFontSize=9,
        ),
        alt.Color("added:N", legend=_LEGEND).scale(domain=ADDED, range=charts.COLOURS[:2]),
    )


def _lines(base: alt.Chart, feature: str, *tooltips: str) -> list[alt.Chart]:
    scale = alt.Scale(zero=False, nice=False, padding=8)
    if feature == "alpha":
        scale = alt.Scale(type="log", nice=False, padding=8)
    medians = base.encode(
        alt.Y("median:Q", title=SYMBOLS[feature], scale=scale).axis(
            tickCount=4, labelOverlap="greedy"
        ),
        tooltip=[*tooltips, "checkpoint:O", alt.Tooltip("median:Q", format=".3f"), "instances:Q"],
    )
    return [
        medians.mark_line(strokeWidth=1.5).encode(
            alt.StrokeDash("added:N", legend=_LEGEND).scale(domain=ADDED, range=[[1, 0], [4, 2]])
        ),
        medians.mark_point(filled=True, size=24, opacity=1).encode(
            alt.Shape("added:N", legend=_LEGEND).scale(
                domain=ADDED, range=["circle", "triangle-up"]
            )
        ),
    ]
