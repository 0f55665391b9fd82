"""The N(r) curves by family, and how many of them follow a power law."""

import math
from typing import Literal

import altair as alt
import pandas as pd
from scipy.stats import binomtest

from satscope.report import charts
from satscope.report.blocks import Block, Column, Figure, Finding, Listing, Paragraph, Section
from satscope.report.claims import Claim, verdict_of
from satscope.report.run import Run
from satscope.report.wording import p_value, share

_TITLE = "Self-similarity"
_GRAPHS = ("vig", "cvig")
_WORDS = {"self-similar": "yes", "not self-similar": "no", "undetermined": "open"}
_MAX_INSTANCES = 600


def section(run: Run) -> Section:
    features, covers = run.table("features"), run.rows("covers")
    covers = covers[covers["circles"] > 0]
    instances = charts.labelled(features.rows[features.rows["instance"].isin(covers["instance"])])
    if instances.empty:
        return Section(_TITLE)
    fit_radius = features.settings["structure"]["fit_radius"]
    families = charts.by_size(instances["family"])
    eligible = instances[instances["family"].isin(families[: charts.MAX_PANELS])]
    shown = charts.sample_families(eligible, _MAX_INSTANCES)
    note = charts.sampling_note(len(shown), len(instances))
    if len(families) > charts.MAX_PANELS:
        note += f" Only the {charts.MAX_PANELS} largest of {len(families):,} families have a panel."
    curves = _curves(covers, shown)
    blocks: list[Block] = [
        Paragraph(
            "N(r) is the number of circles of radius r that cover a graph of the formula: the "
            "variable incidence graph (VIG) or the clause-variable incidence graph (CVIG). The "
            "graph is self-similar if N(r) falls as a power of r, and the exponent is its fractal "
            "dimension: d(VIG) and d(CVIG) here, d and dᵇ in the paper. "
            f"The fits use r ≤ {fit_radius}. A curve counts as self-similar if the "
            "power law fits it better than an exponential and it goes on past that range. It has "
            "no verdict if it is flat or has fewer than four points."
        ),
        Figure(
            "covers-log-log",
            "N(r) by family, log-log",
            "Each instance has a line for each graph. A straight line is a power law, so "
            f"self-similar. The fits end at the dotted line.{note}",
            _chart(curves, "log", fit_radius),
            curves,
        ),
        Figure(
            "covers-semi-log",
            "N(r) by family, semi-log",
            f"The same curves. Here a straight line is an exponential decay.{note}",
            _chart(curves, "linear", fit_radius),
            curves,
        ),
        _verdicts_by_family(instances),
    ]
    return Section(_TITLE, _findings(features.rows), blocks)


def _verdicts_by_family(instances: pd.DataFrame) -> Listing:
    counts = instances[["family"]].copy()
    columns = [Column("family", "Family")]
    for graph, verdicts in zip(_GRAPHS, _verdicts(instances), strict=True):
        for verdict, word in _WORDS.items():
            counts[f"{graph}_{word}"] = verdicts == verdict
            columns.append(Column(f"{graph}_{word}", f"{graph.upper()} {word}", ",d"))
    rows = counts.groupby("family", as_index=False).sum()
    caption = "The number of instances with each verdict; open means that there is none."
    return Listing("self-similarity", "Is the graph self-similar?", caption, columns, rows)


def _verdicts(features: pd.DataFrame) -> "list[pd.Series[str]]":
    verdicts = features.reindex(columns=[f"self_similarity_{graph}" for graph in _GRAPHS])
    return [verdicts[column] for column in verdicts]


def _findings(features: pd.DataFrame) -> list[Finding]:
    vig, cvig = (verdicts.dropna() for verdicts in _verdicts(features))
    on_vig, on_cvig = (each[each != "undetermined"] == "self-similar" for each in (vig, cvig))
    detail = f"On the CVIG, {share(on_cvig)} are self-similar. " if len(on_cvig) else ""
    if vig.empty:
        headline = "No instance has a fit of its VIG’s curve, which is in the set “structure”."
        return [Finding(headline, detail, "not tested", Claim.SELF_SIMILAR)]
    if on_vig.empty:
        headline = "No VIG has a curve that allows a verdict on self-similarity."
        return [Finding(headline, detail, "inconclusive", Claim.SELF_SIMILAR)]
    if undetermined := len(vig) - len(on_vig):
        detail += f"VIG curves too short or flat for a verdict: {undetermined:,}. "
    p = binomtest(int(on_vig.sum()), len(on_vig)).pvalue
    return [
        Finding(
            f"Of the VIGs with a verdict, {share(on_vig)} are self-similar.",
            f"{detail}Sign test against one half: {p_value(p)}.",
            verdict_of(on_vig.mean() > 0.5, p),
            Claim.SELF_SIMILAR,
        )
    ]


def _curves(covers: pd.DataFrame, instances: pd.DataFrame) -> pd.DataFrame:
    """A row a curve, whose points are in the lists `radius` and `share`."""
    points = covers.merge(instances[["instance", "family"]]).sort_values("radius")
    points["graph"] = points["graph"].str.upper()
    nodes = points.groupby(["instance", "graph"])["circles"].transform("first")
    points["share"] = points["circles"] / nodes
    curves = points.groupby(["family", "instance", "graph"])[["radius", "share"]].agg(list)
    curves = curves.reset_index()
    panels = charts.keys(sorted(set(curves["family"]), key=lambda name: (name.casefold(), name)))
    return curves.assign(panel=curves["family"].map(panels), curve=curves.index)


def _chart(
    curves: pd.DataFrame, scale: Literal["log", "linear"], fit_radius: int
) -> alt.FacetChart:
    columns, width = charts.panel_grid(curves["panel"].nunique())
    longest = max(fit_radius, *curves["radius"].map(max))
    decades = max(1, math.ceil(-math.log10(curves["share"].map(min).min())))
    radii = [2**k for k in range(9)] if scale == "log" else range(1, longest + 1, longest // 5 + 1)
    x = alt.X("radius:Q", title="radius r (hops)")
    x = x.scale(type=scale, domain=[1, longest], nice=False)
    x = x.axis(values=list(radii), tickCount=longest, format="d")
    shares = [10.0**-k for k in range(0, decades + 1, 1 if decades < 5 else 2)]
    y = alt.Y("share:Q", title="N(r) / N(1)")
    y = y.scale(type="log", domain=[10.0**-decades, 1])
    y = y.axis(values=shares, labelExpr="format(datum.value, datum.value < 0.01 ? '.0e' : '~g')")
    graphs = [graph.upper() for graph in _GRAPHS]
    lines = (
        alt.Chart()
        .transform_flatten(["radius", "share"])
        .mark_line(strokeWidth=1.1, opacity=0.7)
        .encode(
            x,
            y,
            alt.Color("graph:N", title=None).scale(domain=graphs, range=charts.COLOURS[:2]),
            alt.StrokeDash("graph:N", title=None).scale(domain=graphs, range=[[1, 0], [4, 2]]),
            detail="curve:N",
            tooltip=["instance:N", "family:N", "graph:N"],
        )
    )
    fit_end = (
        alt.Chart()
        .transform_aggregate(curves="count()")
        .mark_rule(color=charts.DARK_GREY, strokeDash=[1, 3])
        .encode(x=alt.datum(fit_radius))
    )
    layers = alt.layer(fit_end, lines, data=charts.ROWS, width=width, height=round(width * 0.68))
    return charts.in_panels(layers, columns, width)
