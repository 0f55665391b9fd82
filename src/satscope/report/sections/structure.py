"""Where the instances lie in the four structure features, and what is typical of each family."""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal

import altair as alt
import pandas as pd
from scipy.stats import mannwhitneyu

from satscope.report import charts
from satscope.report.blocks import Block, Column, Figure, Finding, Listing, Section
from satscope.report.claims import Claim, verdict_of
from satscope.report.run import Run
from satscope.report.wording import (
    FEATURE_COLUMNS,
    SYMBOLS,
    count,
    listed,
    p_value,
    share,
)

_TITLE = "Features"
_AXES = {
    "alpha": "exponent α (log scale)",
    "modularity": "modularity Q",
    "dim_vig": "fractal dimension d(VIG)",
    "dim_cvig": "fractal dimension d(CVIG)",
}
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-left")
_OTHERS = "other families"
_MAX_POINTS = 1200
# "The typical industrial SAT instance" of the paper. The band round its Q of 0.8 is ours.
_TYPICAL = {
    "dim_vig": (2, 3, Claim.DIMENSION),
    "alpha": (2, 3, Claim.ALPHA),
    "modularity": (0.7, 0.9, Claim.MODULARITY),
}
_RANDOM_FAMILY = r"(?i)(?:random|uniform|unif|u?uf)(?![a-z])"


def section(run: Run) -> Section:
    features = run.rows("features").reindex(
        columns=[
            "instance",
            "family",
            "variables",
            "clauses",
            *SYMBOLS,
            "alpha_fit",
            "long_clauses",
        ]
    )
    rows = charts.labelled(features.dropna(subset=list(SYMBOLS), how="all"))
    if rows.empty:
        return Section(_TITLE)
    blocks: list[Block] = [*_scatter(rows), _medians(rows)]
    return Section(_TITLE, list(_findings(rows)), blocks)


def _findings(rows: pd.DataFrame) -> Iterator[Finding]:
    for feature, (low, high, claim) in _TYPICAL.items():
        values = rows[feature].dropna()
        if values.empty:
            yield Finding(
                f"No instance has a value of {SYMBOLS[feature]}.", "", "not tested", claim
            )
            continue
        detail = (
            f"The middle half runs from {values.quantile(0.25):.2f} to {values.quantile(0.75):.2f}."
        )
        poor = rows["alpha_fit"].dropna() == "poor"
        if feature == "alpha" and poor.any():
            detail += f" For {share(poor)} the power law fits poorly, and α is a pseudo-exponent."
        yield Finding(
            f"The median {SYMBOLS[feature]} is {values.median():.2f}, and "
            f"{share(values.between(low, high))} lie between {low} and {high}.",
            detail,
            "agrees" if low <= values.median() <= high else "differs",
            claim,
        )
    yield _against_random(rows.dropna(subset="dim_vig"))
    if capped := int((rows["long_clauses"] > 0).sum()):
        yield Finding(
            f"The graphs of {count(capped, 'instance')} leave out long clauses.",
            "A clause longer than “structure.max_clause_length” adds no edges, which affects Q "
            "and both dimensions. The column long_clauses of features.parquet counts them.",
        )


def _against_random(rows: pd.DataFrame) -> Finding:
    named = rows["family"].astype("str").str.match(_RANDOM_FAMILY)
    random, others = rows.loc[named, "dim_vig"], rows.loc[~named, "dim_vig"]
    if random.empty or others.empty:
        return Finding(
            "It takes random formulas and others to compare.",
            "A family counts as random if the first word of its name is random, uniform, unif, uf "
            "or uuf.",
            "not tested",
            Claim.BELOW_RANDOM,
        )
    pairs_above, p = mannwhitneyu(others, random)
    smaller = pairs_above < len(others) * len(random) / 2
    return Finding(
        f"The median d(VIG) is {random.median():.2f} for {count(len(random), 'random formula')} "
        f"and {others.median():.2f} for the other {len(others):,}.",
        f"Mann–Whitney {p_value(p)}; the sizes are not matched. Taken as random by name: "
        f"{listed(sorted(set(rows.loc[named, 'family'])))}.",
        verdict_of(smaller, p),
        Claim.BELOW_RANDOM,
    )


def _scatter(rows: pd.DataFrame) -> Iterator[Figure]:
    pairs = [pair for pair in combinations(_AXES, 2) if len(rows[list(pair)].dropna())]
    if not pairs:
        return
    points = charts.sample_families(rows[["instance", "family", *_AXES]], _MAX_POINTS)
    largest = charts.by_size(rows["family"])[: len(charts.COLOURS)]
    marks = charts.keys(
        [*largest, _OTHERS] if points["family"].nunique() > len(largest) else largest
    )
    choices = charts.keys(sorted(set(points["family"])))
    points = points.assign(
        mark=points["family"].map(marks).fillna(marks.get(_OTHERS, "")),
        choice=points["family"].map(choices),
    ).sort_values("mark", ascending=False, kind="stable")

    menu = alt.binding_select(
        options=["", *choices.values()], labels=["none", *choices], name="Highlight a family"
    )
    chosen = alt.param(name="chosen", value="", bind=menu)
    domain = list(marks.values())
    legend = alt.Legend(title=None, labelExpr=charts.NAME_OF_KEY, labelLimit=120, symbolOpacity=1)
    base = alt.Chart(width=285, height=250).encode(
        alt.Color("mark:N", legend=legend).scale(
            domain=domain, range=[*charts.COLOURS, charts.GREY]
        ),
        alt.Shape("mark:N", legend=legend).scale(domain=domain, range=[*_SHAPES, "circle"]),
        tooltip=[
            "instance:N",
            "family:N",
            *(alt.Tooltip(f"{name}:Q", title=SYMBOLS[name], format=".3f") for name in _AXES),
        ],
    )
    everyone = base.mark_point(filled=True, size=36, opacity=alt.expr("chosen ? 0.15 : 0.75"))
    highlighted = base.transform_filter("datum.choice === chosen").mark_point(
        filled=True, size=80, opacity=1, stroke="black", strokeWidth=1.2
    )
    panels = [
        alt.layer(everyone, highlighted).encode(
            alt.X(f"{x}:Q", title=_AXES[x], scale=_scale(rows[x])).axis(
                tickCount=10, labelOverlap="greedy", labelSeparation=4
            ),
            alt.Y(f"{y}:Q", title=_AXES[y], scale=_scale(rows[y])).axis(tickCount=6),
        )
        for x, y in pairs
    ]
    caption = "Each point is an instance; hover over it for its name."
    if len(marks) > len(largest):
        caption += f" The {len(largest)} largest families have marks of their own."
    if incomplete := len(rows) - len(rows.dropna(subset=list(_AXES))):
        caption += f" A missing value keeps {count(incomplete, 'instance')} out of some panels."
    yield Figure(
        "feature-scatter",
        "The four structure features, pair by pair",
        caption + charts.sampling_note(len(points), len(rows)),
        alt.concat(*panels, columns=3, data=charts.ROWS).add_params(chosen),
        points,
    )


def _scale(values: "pd.Series[float]") -> alt.Scale:
    low, high = values.min(), values.max()
    domain = [low, high] if low < high else [low - 0.5, high + 0.5]
    kind: Literal["log", "linear"] = "log" if values.name == "alpha" else "linear"
    return alt.Scale(type=kind, domain=domain, nice=False, padding=8)


def _medians(rows: pd.DataFrame) -> Listing:
    families = rows.groupby("family")
    medians = families[["variables", "clauses", *SYMBOLS]].median()
    medians.insert(0, "instances", families.size())
    columns = [
        Column("family", "Family"),
        Column("instances", "Instances", ",d"),
        Column("variables", "Variables", ",.0f"),
        Column("clauses", "Clauses", ",.0f"),
        *FEATURE_COLUMNS,
    ]
    caption = (
        "α is the power-law exponent of the variables’ occurrences, Q the modularity of the VIG, "
        "d the fractal dimension, and m/n the number of clauses per variable."
    )
    return Listing("family-medians", "Medians by family", caption, columns, medians.reset_index())
