"""The sections that test the methods: the samplers, the path search and the size estimator."""

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Column, Figure, Finding, Listing, Section
from satscope.report.landscape.parts import POINT, canvas, dashed, shaped, trusted
from satscope.report.run import Run
from satscope.report.wording import count, share

_SAMPLERS = {
    "asat": "ASAT",
    "asat+walk": "ASAT and a walk",
    "tempering": "Parallel tempering",
    "survey": "The survey",
    "uniform": "A uniform control",
}
_LEVEL, _TOLERANCE, _BIN, _FEWEST_PAIRS, _MAX_POINTS = 0.001, 0.1, 4, 20, 3000


def bias(run: Run) -> Section:
    tests, every = trusted(run, "bias"), run.rows("landscape_bias")
    if tests.empty:
        return Section("Bias")
    findings = [
        Finding(
            f"{name} fails {share(rows['p'] < _LEVEL)} of the tests of uniformity.",
            f"At p < {_LEVEL}. The median χ²/df is {rows['reduced_chi2'].median():.2f}, and the "
            f"worst {rows['reduced_chi2'].max():.2f}; a uniform sampler gives about 1.",
        )
        for sampler, name in _SAMPLERS.items()
        if len(rows := tests[tests["sampler"] == sampler])
    ]
    every = every.assign(sampler=every["sampler"].map(_SAMPLERS))
    every["kind"] = every["clusters"].gt(1).map({False: "one cluster", True: "several clusters"})
    tests = every.loc[tests.index].assign(biased=tests["p"] < _LEVEL)
    summary = tests.groupby(["sampler", "kind"]).agg(
        tested=("p", "size"), biased=("biased", "sum"), median=("reduced_chi2", "median")
    )
    summary["left_out"] = every.groupby(["sampler", "kind"]).size() - summary["tested"]
    columns = [
        Column("sampler", "Sampler"),
        Column("kind", "Formulas with"),
        Column("tested", "Tested", ",d"),
        Column("left_out", "Unfinished", ",.0f"),
        Column("biased", f"p < {_LEVEL}", ",d"),
        Column("median", "Median χ²/df", ".2f"),
    ]
    caption = "Ten samples a solution. Samples that depend on each other also raise χ²."
    listing = Listing(
        "landscape-bias", "Tests of uniformity", caption, columns, summary.reset_index()
    )
    return Section("Bias", findings, [_multiplicities(run, tests), _p_values(tests), listing])


def _multiplicities(run: Run, tests: pd.DataFrame) -> Figure:
    chosen = tests.nlargest(1, "solutions")[["variables", "ratio", "seed", "solutions", "clusters"]]
    rows = trusted(run, "multiplicities").merge(chosen)
    first = rows.iloc[0]
    chart = (
        canvas()
        .mark_line()
        .encode(
            alt.X("rank:Q", title="solutions, from the rarest to the commonest").axis(format="%"),
            alt.Y("multiplicity:Q", title="times drawn, over the mean").scale(type="symlog"),
            *dashed("sampler", None),
        )
    )
    return Figure(
        "landscape-multiplicities",
        "How often each solution is drawn",
        f"The tested formula with the most solutions: {first['solutions']:,} in "
        f"{count(first['clusters'], 'cluster')}, at N = {first['variables']}, α = "
        f"{first['ratio']:g} and seed {first['seed']}. An unbiased sampler follows the control "
        "(the paper’s Figure 1).",
        chart,
        rows.assign(sampler=rows["sampler"].map(_SAMPLERS)),
    )


def _p_values(tests: pd.DataFrame) -> Figure:
    ranks = tests.groupby(["sampler", "kind"])["p"].rank(method="first", pct=True)
    chart = (
        canvas(360, 260)
        .mark_line(interpolate="step-after", point=POINT)
        .encode(
            alt.X("p:Q", title="p-value").scale(domain=[0, 1]),
            alt.Y("share:Q", title="share of formulas at or below"),
            *shaped(tests["sampler"], None),
            alt.Column("kind:N", title=None),
            order="share:Q",
        )
    )
    caption = "An unbiased sampler follows the diagonal (the paper’s Figure 2)."
    rows = tests[["sampler", "kind", "p"]].assign(share=ranks)
    return Figure("landscape-p-values", "The p-values of the χ² test", caption, chart, rows)


def paths(run: Run) -> Section:
    rows = trusted(run, "paths")
    if rows.empty:
        return Section("Paths")
    variables = rows["variables"].max()
    rows = rows[rows["variables"] == variables]
    rows = rows.assign(distance=rows["distance"] // _BIN * _BIN + (_BIN - 1) / 2)
    overall, most = _success(rows, "added").set_index("added"), rows["added"].max()
    finding = Finding(
        f"At N = {variables}, ballistic search joins {overall['success'][0]:.1%} of the pairs from "
        f"one cluster, and {overall['success'][most]:.1%} with {most} descendants of each end.",
        f"Of {count(overall['pairs'][0], 'pair')}, whose ends are 1 to 256 sweeps apart.",
    )
    success = alt.Y("success:Q", title="share of pairs joined").scale(zero=False)
    lines = (
        canvas()
        .mark_line(point=POINT)
        .encode(success, *shaped(rows["ratio"], "α"), tooltip=["pairs:Q"])
    )
    by_distance = _success(rows, "ratio", "added", "distance")
    figures = [
        Figure(
            "landscape-networking",
            "Paths found, by the number of descendants",
            f"N = {variables}. With n descendants an end, (n + 1)² paths are tried (Figure 7).",
            lines.encode(alt.X("added:Q", title="descendants of each end").axis(tickMinStep=1)),
            _success(rows, "ratio", "added"),
        ),
        Figure(
            "landscape-paths",
            "Paths found, by distance",
            f"N = {variables}, in bins of {_BIN} with {_FEWEST_PAIRS} pairs or more (Figure 9).",
            lines.properties(width=200, height=220).encode(
                alt.X("distance:Q", title="Hamming distance (variables)"),
                alt.Column("added:O", title="descendants of each end"),
            ),
            by_distance[by_distance["pairs"] >= _FEWEST_PAIRS],
        ),
    ]
    return Section("Paths", [finding], figures)


def _success(rows: pd.DataFrame, *by: str) -> pd.DataFrame:
    sums = rows.groupby(list(by))[["pairs", "found"]].sum().reset_index()
    return sums.assign(success=sums["found"] / sums["pairs"])


def sizes(run: Run) -> Section:
    every = trusted(run, "sizes")
    rows = every.dropna(subset="counted")
    if rows.empty:
        return Section("Cluster sizes")
    errors = (rows["estimated"] / rows["counted"] - 1).abs()
    finding = Finding(
        f"Of the estimated sizes, {share(errors <= _TOLERANCE)} are within {_TOLERANCE:.0%} of "
        "the count.",
        f"The median error is {errors.median():.1%}, and the worst {errors.max():.0%}. "
        f"Too large to count: {count(len(every) - len(rows), 'cluster')}.",
    )
    base = canvas(400, 400).encode(alt.X("counted:Q", title="solutions, counted").scale(type="log"))
    y = alt.Y("estimated:Q", title="solutions, estimated").scale(type="log")
    diagonal = base.transform_calculate(estimated="datum.counted").mark_line(color=charts.GREY)
    dots = base.mark_point(filled=True, opacity=0.7).encode(
        y, *shaped(rows["variables"], "variables, N")
    )
    shown = rows.sample(min(len(rows), _MAX_POINTS), random_state=0)
    caption = f"A point for each of {len(shown):,} clusters; on the line, the two agree (Figure 8)."
    title = "Estimated against counted sizes"
    figure = Figure("landscape-sizes", title, caption, diagonal.encode(y) + dots, shown)
    return Section("Cluster sizes", [finding], [figure])
