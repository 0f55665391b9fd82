"""What the page's sections share."""

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.run import Run
from satscope.tables.schema import TRUSTED

RATIO = alt.X("ratio:Q", title="clauses per variable, α").scale(zero=False)
POINT = alt.OverlayMarkDef(size=55)


def trusted(run: Run, name: str) -> pd.DataFrame:
    rows = run.rows(f"landscape_{name}")
    return rows[rows["status"].isin(TRUSTED)]


def canvas(width: int = 620, height: int = 300) -> alt.Chart:
    return alt.Chart(charts.ROWS, width=width, height=height)


def shaped(series: pd.Series, title: str | None) -> tuple[alt.Color, alt.Shape]:
    """A colour and a shape for each value of a column. One stated domain merges their legends."""
    field, domain = f"{series.name}:N", sorted(set(series.tolist()))
    return (
        alt.Color(field, title=title).scale(domain=domain, range=charts.COLOURS),
        alt.Shape(field, title=title).scale(domain=domain),
    )


def dashed(column: str, title: str | None) -> tuple[alt.Color, alt.StrokeDash]:
    """A colour and a dash for each line without points."""
    legend = alt.Legend(title=title, symbolType="stroke", symbolSize=900, symbolStrokeWidth=2)
    dash = alt.StrokeDash(f"{column}:N", legend=legend).scale(range=charts.DASHES)
    return alt.Color(f"{column}:N", legend=legend).scale(range=charts.COLOURS), dash


def means(rows: pd.DataFrame, by: list[str], value: str) -> pd.DataFrame:
    """The mean of each group, with its standard error where it has two formulas or more."""
    return rows.groupby(by)[value].agg(mean="mean", error="sem", formulas="size").reset_index()


def with_error_bars(rows: pd.DataFrame, x: alt.X, title: str) -> alt.LayerChart:
    """A line a size, through `means`."""
    hue, shape = shaped(rows["variables"], "variables, N")
    base = canvas().encode(x, hue)
    bars = base.transform_filter("isValid(datum.error)").transform_calculate(
        low="datum.mean - datum.error", high="datum.mean + datum.error"
    )
    line = base.mark_line(point=POINT).encode(
        alt.Y("mean:Q", title=title).scale(zero=False), shape, tooltip=["mean:Q", "formulas:Q"]
    )
    return alt.LayerChart(
        layer=[bars.mark_rule().encode(alt.Y("low:Q", title=title), y2="high:Q"), line]
    )
