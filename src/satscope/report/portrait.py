"""The page of `satscope inspect`, from the tables of one formula's portrait."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import altair as alt
import pandas as pd

from satscope.atomic import write_text
from satscope.report import charts
from satscope.report.blocks import Column, Figure, Finding, Listing, Section
from satscope.report.markup import to_html
from satscope.report.summary import summarise
from satscope.report.wording import count

Tables = Mapping[str, pd.DataFrame]
_SIDE = 520


def write_portrait(title: str, lead: str, tables: Tables, page: Path) -> None:
    values = dict(zip(tables["features"]["name"], tables["features"]["value"], strict=True))
    sections = [
        _communities(tables, values),
        _occurrences(tables["occurrences"], values),
        _covers(tables["covers"], values),
        _features(tables["features"]),
    ]
    write_text(page, to_html(title, lead, summarise(sections, ()), sections, paper=False))


def _communities(tables: Tables, values: Mapping[str, object]) -> Section:
    nodes, title = tables["nodes"], "Communities"
    if nodes.empty:
        return Section(title, [Finding("No two variables share a clause.")])
    total = int(str(values["communities"]))
    finding = Finding(f"Q is {values['modularity']:.3f}, with {count(total, 'community')}.")
    merged = nodes["variables"].max() > 1
    caption = "A node is a variable, and the largest communities have colours of their own."
    if merged:
        caption = "A node is a community, with an area by its number of variables."
        caption += f" The {len(nodes)} largest are drawn." if len(nodes) < total else ""
    rows = pd.concat([tables["links"], nodes])
    x, y = (
        axis(f"{name}:Q", axis=None).scale(domain=[-1.15, 1.15])
        for axis, name in ((alt.X, "x"), (alt.Y, "y"))
    )
    base = alt.Chart().encode(x, y)
    links = base.transform_filter("isValid(datum.x2)").mark_rule(color=charts.DARK_GREY)
    links = links.encode(
        x2="x2:Q",
        y2="y2:Q",
        opacity=alt.Opacity("weight:Q", legend=None).scale(type="sqrt", range=[0.03, 0.6]),
    )
    palette = charts.COLOURS[:1] if merged else charts.COLOURS
    colour = alt.Color("community:N", legend=None).scale(
        domain=list(range(len(nodes))),
        range=[*palette, *[palette[0] if merged else charts.GREY] * len(nodes)],
    )
    size = alt.Size("variables:Q", legend=None).scale(zero=True, range=[0, 500 if merged else 45])
    points = base.transform_filter("isValid(datum.label)").mark_circle(opacity=0.9, stroke="white")
    points = points.encode(colour, size, tooltip=["label:N", "variables:Q"])
    graph = alt.layer(links, points, data=charts.ROWS, width=_SIDE * 1.5, height=_SIDE)
    place = "variables, by community"
    matrix = (
        alt.Chart(charts.ROWS, width=_SIDE, height=_SIDE)
        .mark_rect()
        .encode(
            alt.X("column:Q", title=place).scale(nice=False).axis(grid=False),
            alt.X2("column_end:Q"),
            alt.Y("row:Q", title=place).scale(nice=False, reverse=True).axis(grid=False),
            alt.Y2("row_end:Q"),
            alt.Color("weight:Q", title="edge weight").scale(type="log", scheme="blues"),
        )
    )
    blocks_caption = "The largest community comes first. Blocks on the diagonal are communities."
    return Section(
        title,
        [finding],
        [
            Figure("communities", "The variable incidence graph", caption, graph, rows),
            Figure("matrix", "Its adjacency matrix", blocks_caption, matrix, tables["matrix"]),
        ],
    )


def _occurrences(rows: pd.DataFrame, values: Mapping[str, object]) -> Section:
    title = "Occurrences"
    finding = Finding("There are too few distinct occurrence counts to fit a power law.")
    if values["alpha"] is not None:
        finding = Finding(
            f"α is {values['alpha']:.2f}, and the fit is {values['alpha_fit']}.",
            f"The tail starts at {values['alpha_xmin']} occurrences, and its Kolmogorov–Smirnov "
            f"distance from the power law is {values['alpha_ks']:.3f}.",
        )
    if rows.empty:
        return Section(title, [finding])
    x = alt.X("count:Q", title="occurrences x").scale(type="log")
    scale = alt.Scale(type="log", domain=[rows["share"].min() / 3, 1])
    label = "share of the variables with at least x"
    points = alt.Chart().mark_circle(color=charts.COLOURS[0], size=30)
    points = points.encode(
        x, alt.Y("share:Q", title=label, scale=scale), tooltip=["count:Q", "share:Q"]
    )
    line = alt.Chart().transform_filter("datum.fitted > 0")
    line = line.mark_line(color=charts.COLOURS[1], clip=True).encode(
        x, alt.Y("fitted:Q", title=label, scale=scale)
    )
    chart = alt.layer(points, line, data=charts.ROWS, width=_SIDE, height=320)
    caption = "The points are observed, and the line is the fitted power law, if there is one."
    return Section(
        title, [finding], [Figure("occurrences", "How often variables occur", caption, chart, rows)]
    )


def _covers(rows: pd.DataFrame, values: Mapping[str, object]) -> Section:
    title = "Self-similarity"
    findings = [
        Finding(
            f"The {g.upper()} has dimension {dimension:.2f}; "
            f"verdict: {values[f'self_similarity_{g}']}."
        )
        for g in ("vig", "cvig")
        if (dimension := values[f"dim_{g}"]) is not None
    ]
    if rows.empty:
        return Section(title, findings)

    def panel(scale: Literal["log", "linear"]) -> Any:
        graphs = ["VIG", "CVIG"]
        return (
            alt.Chart(width=400, height=300)
            .mark_line(point=alt.OverlayMarkDef(size=55))
            .encode(
                alt.X("radius:Q", title="radius r (hops)").scale(
                    type=scale, nice=False, domainMin=1
                ),
                alt.Y("circles:Q", title="circles N(r)").scale(type="log"),
                alt.Color("graph:N", title=None).scale(domain=graphs, range=charts.COLOURS[:2]),
                alt.Shape("graph:N", title=None).scale(domain=graphs),
                tooltip=["graph:N", "radius:Q", "circles:Q"],
            )
        )

    chart = alt.hconcat(panel("log"), panel("linear"), data=charts.ROWS)
    caption = "A straight line is a power law on the left, and an exponential decay on the right."
    rows = rows.assign(graph=rows["graph"].str.upper())
    return Section(title, findings, [Figure("covers", "N(r)", caption, chart, rows)])


def _features(rows: pd.DataFrame) -> Section:
    shown = rows.assign(
        value=[f"{v:.6g}" if isinstance(v, float) else v for v in rows["value"]],
        note=rows["status"].where(
            rows["status"] != "ok", rows["estimated"].map({True: "estimate"})
        ),
    )
    columns = [Column(key, key.capitalize()) for key in ("name", "value", "group", "note")]
    caption = "An undefined value is empty. An estimate means that the group sampled."
    return Section("Features", blocks=[Listing("features", "All values", caption, columns, shown)])
