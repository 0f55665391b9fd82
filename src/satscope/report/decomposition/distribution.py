"""Where variables occur among the clauses: the paper's Figure 1."""

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Figure, Finding, Section
from satscope.report.decomposition.parts import KINDS
from satscope.report.run import Run
from satscope.report.wording import share
from satscope.tables.schema.decomposition import BOX


def section(run: Run) -> Section:
    title = "Dense or uniform"
    rows = charts.labelled(run.rows("decomposition_instances").query("counted and kind.notna()"))
    if rows.empty:
        return Section(title)
    finding = Finding(
        f"{share(rows['kind'] == 'dense')} formulas are of the dense kind, and the rest uniform.",
        "A formula is dense if a third of its literals or more would have to move to fill the "
        "plane of clauses and variables evenly. That depends on the file’s order: a shuffled "
        "formula tends to be uniform. The paper means its method for the dense kind.",
    )
    ranked = rows.sort_values("concentration", ascending=False, kind="stable")
    families = ranked.groupby("family")["family"]
    typical = ranked[families.cumcount() == families.transform("size") // 2]
    typical = typical[typical["family"].isin(charts.by_size(rows["family"])[: charts.MAX_PANELS])]
    note = "Each family is shown by its formula of median concentration, the densest first."
    if len(typical) < rows["family"].nunique():
        note += f" Only the {len(typical)} largest families are drawn."
    cells = run.rows("decomposition_cells")
    return Section(title, [finding], [_planes(typical, cells, note), _boxes(typical, note)])


def _labels(typical: pd.DataFrame) -> list[str]:
    return list(charts.keys(typical["family"] + " (" + typical["kind"] + ")").values())


def _planes(typical: pd.DataFrame, cells: pd.DataFrame, note: str) -> Figure:
    rows = typical[["instance"]].assign(panel=_labels(typical)).merge(cells)
    total = rows.groupby("instance")["literals"].transform("sum")
    rows["times"] = (rows["literals"] * rows["side"] ** 2 / total).round(2)
    columns, width = charts.panel_grid(len(typical))
    width = min(width, 200)
    axis = alt.Axis(values=[0, 50, 100], grid=False, labelFlush=True)
    scale = alt.Scale(domain=[0, 100])
    plane = (
        alt.Chart(width=width, height=width)
        .transform_calculate(
            x="100 * datum.clause_band / datum.side",
            x2="100 * (datum.clause_band + 1) / datum.side",
            y="100 * datum.variable_band / datum.side",
            y2="100 * (datum.variable_band + 1) / datum.side",
        )
        .mark_rect()
        .encode(
            alt.X("x:Q", title="clause (%)", scale=scale, axis=axis),
            alt.X2("x2:Q"),
            alt.Y("y:Q", title="variable (%)", scale=scale, axis=axis),
            alt.Y2("y2:Q"),
            alt.Color("times:Q", title="literals, × an even spread")
            .scale(type="sqrt", domain=[0, 9], clamp=True, scheme="blues")
            .legend(values=[0, 1, 4, 9]),
        )
    )
    chart = charts.in_panels(alt.LayerChart(layer=[plane], data=charts.ROWS), columns, width)
    caption = f"Axes are positions in the file’s numbering, and a white cell is empty. {note}"
    shown = rows.drop(columns=["instance", "literals"])
    return Figure("decomposition-planes", "Variables by clause", caption, chart, shown)


def _boxes(typical: pd.DataFrame, note: str) -> Figure:
    rows = typical[["instance", "kind", "concentration"]].assign(
        row=_labels(typical),
        **{end: 100 * typical[end] / typical["maximum"] for end in BOX},
    )
    title = "variable number of a literal (% of the highest)"
    base = alt.Chart().encode(
        alt.Y("row:N", title=None).axis(labelExpr=charts.NAME_OF_KEY, labelLimit=300)
    )
    chart = alt.layer(
        base.mark_rule(color=charts.DARK_GREY).encode(
            alt.X("minimum:Q", title=title), x2="maximum:Q"
        ),
        base.mark_bar(size=10).encode(
            alt.X("lower_quartile:Q", title=title),
            alt.X2("upper_quartile:Q"),
            alt.Color("kind:N", legend=None).scale(domain=KINDS, range=charts.COLOURS[:2]),
            tooltip=["instance:N", "concentration:Q"],
        ),
        base.mark_tick(color="black", size=13, thickness=2).encode(alt.X("median:Q", title=title)),
        data=charts.ROWS,
    ).properties(width=720, height=alt.Step(16))
    caption = f"The range, quartiles and median of the variable numbers of all literals. {note}"
    return Figure("decomposition-boxes", "Box plots", caption, chart, rows)
