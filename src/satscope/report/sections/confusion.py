"""Which families one classifier mistakes for which: a part of the classification section."""

from collections.abc import Iterator

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Block, Column, Figure, Listing

_MAX_FAMILIES = 80
_ROOM_FOR_COUNTS = 20
_COLUMNS = (
    Column("family", "Family"),
    Column("predicted", "Taken for"),
    Column("formulas", "Formulas", ",d"),
    Column("share", "Share of the family", ".0%"),
)


def confusion_blocks(confusion: pd.DataFrame, model: pd.Series) -> Iterator[Block]:
    """`model` is a row of the classification table, with its name in words under `model`."""
    key = ["feature_set", "classifier"]
    cells = confusion[(confusion[key] == model[key]).all(axis=1)]
    cells = cells.assign(
        share=cells["formulas"] / cells.groupby("family")["formulas"].transform("sum")
    )
    yield _matrix(cells, f"The {model['model']}.")
    mistakes = cells[cells["family"] != cells["predicted"]]
    if len(mistakes):
        rows = mistakes.sort_values("formulas", ascending=False, kind="stable")
        caption = "The cells off the diagonal, largest first."
        yield Listing("mistakes", "Mistaken families", caption, _COLUMNS, rows)


def _matrix(cells: pd.DataFrame, caption: str) -> Figure:
    sizes = cells.groupby("family")["formulas"].sum()
    keys = charts.keys(sorted(sizes.nlargest(_MAX_FAMILIES).index, key=str.casefold))
    caption += " A row is a true family; the diagonal holds the right answers."
    if len(keys) < len(sizes):
        caption += f" Only the {len(keys)} largest of {len(sizes):,} families are drawn."
    rows = cells.assign(row=cells["family"].map(keys), column=cells["predicted"].map(keys))
    step = min(34, 860 // len(keys))
    scale = alt.Scale(domain=list(keys.values()))
    axis = alt.Axis(
        labelExpr=charts.NAME_OF_KEY,
        labelFontSize=min(11, step - 1),
        labelLimit=130,
        grid=True,
        tickBand="extent",
    )
    base = alt.Chart(charts.ROWS, width=step * len(keys), height=step * len(keys)).encode(
        alt.X("column:N", title="predicted family", scale=scale, axis=axis),
        alt.Y("row:N", title="true family", scale=scale, axis=axis),
        tooltip=["family:N", "predicted:N", "formulas:Q", alt.Tooltip("share:Q", format=".0%")],
    )
    shade = alt.Color("share:Q", title="share of the true family")
    layers = [
        base.mark_rect().encode(
            shade.scale(scheme="blues", domain=[0, 1]).legend(format="%", tickCount=2)
        )
    ]
    if step >= _ROOM_FOR_COUNTS:
        ink = alt.expr("datum.share > 0.55 ? 'white' : 'black'")
        layers.append(base.mark_text(color=ink, fontSize=10).encode(text="formulas:Q"))
    rows = rows.dropna(subset=["row", "column"])
    return Figure("confusion", "Confusion matrix", caption, alt.layer(*layers), rows)
