"""The look that all charts share, and the way from a figure to its Vega-Lite specification."""

import json
from collections.abc import Iterable
from typing import Any

import altair as alt
import pandas as pd

from satscope.report.blocks import Figure
from satscope.tables.schema import NO_FAMILY

ROWS = alt.NamedData("rows")

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9", "#000000")
GREY, DARK_GREY = "#b4bac2", "#57606a"
# Colour is never the only difference between two series.
DASHES = ([1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4], [14, 3], [8, 2, 2, 2, 2, 2])

MAX_PANELS = 96
_WIDTH = 950

_RANK_DIGITS = 6
NAME_OF_KEY = f"slice(datum.value || '', {_RANK_DIGITS})"

_INK = "#30363d"
_TEXT = {"labelColor": _INK, "titleColor": _INK, "labelFontSize": 11, "titleFontSize": 12}
_THEME = {
    "aria": False,
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": "#d5d9de"},
    "axis": _TEXT
    | {"titleFontWeight": "normal", "gridColor": "#eceef1", "domain": False, "tickColor": GREY},
    "legend": _TEXT | {"titleFontWeight": "normal", "orient": "top", "labelLimit": 200},
    "header": _TEXT,
}


def specification(figure: Figure) -> dict[str, Any]:
    rows = json.loads(figure.rows.to_json(orient="records", double_precision=8))
    return figure.chart.to_dict() | {"config": _THEME, "datasets": {"rows": rows}}


def keys(names: Iterable[str]) -> dict[str, str]:
    """A category for each of the user's names, which sorts in their order.

    `NAME_OF_KEY` labels it. Raw names will not do: Vega fails on `constructor`, and SVG on
    control characters.
    """
    return {name: key(rank, name) for rank, name in enumerate(names)}


def key(rank: int, name: str) -> str:
    return f"{rank:0{_RANK_DIGITS}}{printable(name)}"


def printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)


def in_panels(layers: alt.LayerChart | alt.FacetChart, columns: int, width: int) -> alt.FacetChart:
    """Small multiples of a chart: one for each of the `keys` in the column `panel`."""
    header = alt.Header(labelExpr=NAME_OF_KEY, labelLimit=width, labelPadding=3)
    panels = alt.Facet("panel:N", title=None, header=header)
    return layers.facet(panels, columns=columns, spacing=9)


def panel_grid(panels: int, fewest_columns: int = 3) -> tuple[int, int]:
    """The number of columns, and the width of a panel, for a panel a family."""
    columns = min(panels, fewest_columns if panels <= 9 else 5 if panels <= 30 else 8)
    return columns, min(_WIDTH // columns - 10, 360)


def by_size(families: "pd.Series[str]") -> list[str]:
    """The distinct families, the largest first and ties by name."""
    return list(
        families.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    )


def labelled(rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` in order of instance, those without a family in one of their own."""
    return rows.fillna({"family": NO_FAMILY}).sort_values("instance")


def sample_families(rows: pd.DataFrame, limit: int) -> pd.DataFrame:
    """At most `limit` rows, drawn from each family in turn, and the same ones every time."""
    shuffled = rows.sample(frac=1, random_state=0)
    turns = shuffled.groupby("family").cumcount()
    return rows[rows.index.isin(turns.nsmallest(limit).index)]


def sampling_note(shown: int, total: int) -> str:
    if shown == total:
        return ""
    return f" A sample of {shown:,} of the {total:,} instances is drawn, evenly over the families."
