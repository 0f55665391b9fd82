"""What the page's sections share."""

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.run import Run
from satscope.tables.schema import TRUSTED

RATIO = alt.X("ratio:Q", title="clauses per variable, α").scale(zero=False)


def trusted(run: Run, name: str) -> pd.DataFrame:
    rows = run.rows(f"landscape_{name}")
    return rows[rows["status"].isin(TRUSTED)]


def canvas(width: int = 620, height: int = 300) -> alt.Chart:
    return alt.Chart(charts.ROWS, width=width, height=height)


def colour(column: str, title: str | None) -> alt.Color:
    return alt.Color(f"{column}:N", title=title).scale(range=charts.COLOURS)


def means(rows: pd.DataFrame, by: list[str], value: str) -> pd.DataFrame:
    """The mean of each group, with its standard error where it has two formulas or more."""
    return rows.groupby(by)[value].agg(mean="mean", error="sem", formulas="size").reset_index()


def with_error_bars(x: alt.X, title: str) -> alt.LayerChart:
    """A line a size, through `means`."""
    base = canvas().encode(x, colour("variables", "variables, N"))
    bars = base.transform_filter("isValid(datum.error)").transform_calculate(
        low="datum.mean - datum.error", high="datum.mean + datum.error"
    )
    line = base.mark_line(point=True).encode(
        alt.Y("mean:Q", title=title).scale(zero=False), tooltip=["mean:Q", "formulas:Q"]
    )
    return alt.LayerChart(
        layer=[bars.mark_rule().encode(alt.Y("low:Q", title=title), y2="high:Q"), line]
    )
