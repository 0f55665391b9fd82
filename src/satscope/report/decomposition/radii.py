"""Satisfaction and time against the radius: the paper's Figures 3 and 4, and its Table 2."""

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Column, Figure, Finding, Listing, Section
from satscope.report.decomposition.parts import KINDS, counted
from satscope.report.run import Run
from satscope.report.wording import count

_VARIANTS = {"plain": "plain", "simplified": "simplified first", "threshold": "density threshold"}
_AXES = {
    "euclidean": "Euclidean radius (variable numbers)",
    "hamming": "Hamming radius (shared clauses)",
    "louvain": "Louvain",
}
_MEASURES = {"satisfied": "satisfied clauses (%)", "milliseconds": "CPU time (ms)"}
_MEANS = ("satisfied", "milliseconds", "clusters", "largest_cluster", "noise_variables")


def section(run: Run) -> Section:
    title, rows = "Radius, simplification and noise", counted(run, "decomposition_radii", "seconds")
    rows, place = rows.dropna(subset="kind"), ["neighbourhood", "radius", "variant"]
    results = rows.groupby("instance")["seconds"].transform("size")
    rows = rows[results == len(rows.drop_duplicates(place))]
    if rows.empty:
        return Section(title)
    rows = rows.assign(
        satisfied=100 * rows["satisfied_fraction"],
        milliseconds=1000 * rows["seconds"],
        variant=pd.Categorical(rows["variant"].map(_VARIANTS), list(_VARIANTS.values())),
    )
    overall, by_kind = (
        rows.groupby(by, dropna=False, observed=True)[list(_MEANS)].mean().reset_index()
        for by in (place, ["kind", *place])
    )
    formulas = rows.groupby("kind")["instance"].nunique()
    figures = [
        _figure(kind, formulas[kind], by_kind[by_kind["kind"] == kind])
        for kind in KINDS
        if kind in formulas
    ]
    columns = [
        Column("neighbourhood", "Neighbourhood"),
        Column("radius", "Radius", ",d"),
        Column("variant", "Variant"),
        Column("satisfied", "Satisfied, %", ".2f"),
        Column("milliseconds", "CPU ms", ",.2f"),
        Column("clusters", "Clusters", ",.0f"),
        Column("largest_cluster", "Largest", ",.0f"),
        Column("noise_variables", "Noise variables", ",.0f"),
    ]
    caption = f"Means over the {count(formulas.sum(), 'formula')} with every result."
    listing = Listing("decomposition-radii", "Each radius and variant", caption, columns, overall)
    return Section(
        title, [_radius_finding(overall), _variant_finding(overall)], [*figures, listing]
    )


def _radius_finding(means: pd.DataFrame) -> Finding:
    plain = means[means["variant"] == "plain"]
    trends = []
    for name, line in plain.dropna(subset="radius").groupby("neighbourhood"):
        if len(line) == 1:
            continue
        first, last = line.iloc[0], line.iloc[-1]
        trends.append(
            f"From {str(name).capitalize()} radius {first['radius']:,} to {last['radius']:,}, it "
            f"goes from {first['satisfied']:.2f}% to {last['satisfied']:.2f}%, and the time from "
            f"{first['milliseconds']:,.2f} to {last['milliseconds']:,.2f} ms."
        )
    paper = (
        "In the paper, time rises with either radius, and satisfaction falls with the Euclidean "
        "one."
    )
    return Finding(
        f"Over all radii and Louvain, the mean satisfaction lies between "
        f"{plain['satisfied'].min():.2f}% and {plain['satisfied'].max():.2f}%.",
        " ".join([*trends, paper]),
    )


def _variant_finding(means: pd.DataFrame) -> Finding:
    plain, simplified, threshold = (means[means["variant"] == v] for v in _VARIANTS.values())

    def change(variant: pd.DataFrame) -> str:
        points = variant["satisfied"].mean() - plain["satisfied"].mean()
        time = variant["milliseconds"].mean() / plain["milliseconds"].mean() - 1
        return f"changes satisfaction by {points:+.2f} points and time by {time:+.0%}"

    return Finding(
        f"Simplifying first {change(simplified)}.",
        f"In the paper it halves the time. The density threshold {change(threshold)}. "
        "Both are means over all radii and Louvain.",
    )


def _figure(kind: str, formulas: int, rows: pd.DataFrame) -> Figure:
    variants = list(_VARIANTS.values())
    colour = alt.Color("variant:N", title=None).scale(domain=variants, range=charts.COLOURS[:3])
    shape = alt.Shape("variant:N", title=None).scale(domain=variants)

    def panel(neighbourhood: str, measure: str) -> alt.LayerChart:
        radii = rows.loc[rows["neighbourhood"] == neighbourhood, "radius"].dropna().unique()
        x = alt.X("neighbourhood:N", title=_AXES[neighbourhood])
        x = x.axis(labelExpr="'no radius'", labelAngle=0)
        if len(radii):
            x = alt.X("radius:Q", title=_AXES[neighbourhood]).axis(values=list(map(int, radii)))
            x = x.scale(type="log", nice=False, padding=14)
        y = alt.Y(f"{measure}:Q", title=_MEASURES[measure]).scale(zero=measure != "satisfied")
        base = alt.Chart(width=310 if len(radii) else 90, height=180).encode(x, y, colour)
        base = base.transform_filter(alt.datum.neighbourhood == neighbourhood)
        points = base.mark_point(filled=True, size=60, opacity=1)
        points = points.encode(shape, tooltip=["variant:N", "radius:Q", f"{measure}:Q"])
        return alt.LayerChart(layer=[points, base.mark_line()])

    lines = [
        alt.hconcat(*(panel(name, measure) for name in _AXES)).resolve_scale(y="shared")
        for measure in _MEASURES
    ]
    chart = alt.vconcat(*lines, data=charts.ROWS)
    caption = (
        f"Means over {count(formulas, 'formula')}. A larger Euclidean radius admits more "
        "neighbours, and a larger Hamming radius fewer."
    )
    return Figure(
        f"decomposition-radii-{kind}", f"Formulas of the {kind} kind", caption, chart, rows
    )
