"""The sections on the space of solutions itself."""

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Column, Figure, Finding, Listing, Section
from satscope.report.landscape.parts import (
    POINT,
    RATIO,
    canvas,
    dashed,
    means,
    shaped,
    trusted,
    with_error_bars,
)
from satscope.report.run import Run
from satscope.report.wording import count, listed

PREDICTED = 3.86  # the clustering transition, after Krząkała and others (2007)
_SIZE = Column("variables", "N", "d")
_MAX_PANELS = 4
_DECADES = [10**power for power in range(10)]


def ward(run: Run) -> Section:
    cells = trusted(run, "distances")
    if cells.empty:
        return Section("Hierarchy")
    cells = cells[cells["variables"] == cells["variables"].max()]
    cells = cells[cells["seed"] == cells.groupby("seed")["ratio"].nunique().idxmax()]
    cells = cells[cells["ratio"].isin(sorted(set(cells["ratio"]))[-_MAX_PANELS:])]
    formulas = cells[["variables", "ratio", "seed"]].drop_duplicates()
    links = trusted(run, "dendrograms").merge(formulas)
    samples, side = int(cells["row"].max()) + 1, 220
    trees = (
        canvas(side, 80)
        .mark_line(color=charts.DARK_GREY, strokeWidth=1)
        .encode(
            alt.X("place:Q", axis=None).scale(domain=[0, samples], nice=False),
            alt.Y("height:Q", axis=None),
            detail="link:N",
            order="corner:Q",
        )
    )
    shade = alt.Color("distance:Q", title="share of variables that differ")
    matrix = (
        canvas(side, side)
        .mark_rect()
        .encode(
            alt.X("column:O", axis=None),
            alt.Y("row:O", axis=None),
            shade.scale(scheme="greys", reverse=True, domainMin=0),
        )
    )
    panels = [
        alt.vconcat(
            trees.transform_filter(f"datum.ratio == {ratio} && isValid(datum.link)").properties(
                title=f"α = {ratio:g}"
            ),
            matrix.transform_filter(f"datum.ratio == {ratio} && isValid(datum.row)"),
            spacing=2,
        )
        for ratio in formulas["ratio"]
    ]
    figure = Figure(
        "landscape-ward",
        "Ward’s dendrogram and the distance matrix",
        f"{samples} samples of one growing formula: N = {formulas['variables'].iloc[0]}, "
        f"seed {formulas['seed'].iloc[0]}. Dark squares are groups of close solutions (Figure 10).",
        alt.hconcat(*panels),
        pd.concat([cells, links]).drop(columns=["variables", "seed", "status"]),
    )
    return Section("Hierarchy", [], [figure])


def complexity(run: Run) -> Section:
    rows, peaks = trusted(run, "complexity"), run.rows("landscape_peaks")
    if rows.empty:
        return Section("Clusters")
    curves, weights = (
        means(rows, ["variables", "ratio"], v) for v in ("complexity", "largest_weight")
    )
    lowest = (
        weights[weights["variables"] == weights["variables"].max()].nsmallest(1, "mean").iloc[0]
    )
    weight = Finding(
        f"At N = {lowest['variables']:.0f}, the largest cluster holds the least at α = "
        f"{lowest['ratio']:g}: {lowest['mean']:.1%} of the solutions.",
        f"The mean of {count(int(lowest['formulas']), 'formula')}.",
    )
    rule = canvas().transform_aggregate(rows="count()").mark_rule(strokeDash=[1, 3])
    rule = rule.encode(x=alt.datum(PREDICTED))
    note = f"Bars are standard errors, and the dotted line is the predicted transition, {PREDICTED}"
    columns = [
        _SIZE,
        Column("peak", "Peak", ".2f"),
        Column("peak_low", "From", ".2f"),
        Column("peak_high", "To", ".2f"),
    ]
    return Section(
        "Clusters",
        [_peak(peaks), weight],
        [
            Figure(
                "landscape-complexity",
                "Complexity",
                f"A survey misses the smallest clusters. {note} (Figure 11).",
                with_error_bars(rows, RATIO, "ln(clusters) / N") + rule,
                curves,
            ),
            Listing(
                "landscape-peaks",
                "Where the complexity peaks",
                "With a 95% interval. A peak at the first or last ratio may lie beyond it.",
                columns,
                peaks,
            ),
            Figure(
                "landscape-largest",
                "The weight of the largest cluster",
                f"{note} (Figure 12).",
                with_error_bars(rows, RATIO, "share of the solutions") + rule,
                weights,
            ),
        ],
    )


def _peak(peaks: pd.DataFrame) -> Finding:
    inside = peaks[peaks["inside"]]
    if inside.empty:
        detail = "It needs a ratio on each side, and three formulas at each."
        return Finding("No size has a peak of complexity within its ratios.", detail, "caveat")
    last = inside.iloc[-1]
    low, high = last["peak_low"], last["peak_high"]
    place = "lies below" if high < PREDICTED else "lies above" if low > PREDICTED else "includes"
    each = listed(f"{row.peak:.2f} at N = {row.variables}" for row in inside.itertuples())
    return Finding(
        f"At N = {last['variables']}, the complexity peaks at α = {last['peak']:.2f}. Its 95% "
        f"interval, {low:.2f} to {high:.2f}, {place} the predicted {PREDICTED}.",
        f"Peaks: {each}. The prediction is for infinite N.",
    )


def overlaps(run: Run) -> Section:
    rows = trusted(run, "overlaps")
    if rows.empty:
        return Section("Overlaps")
    curves = means(rows, ["variables", "ratio", "overlap"], "share")
    curves["density"] = curves["mean"] * curves["variables"]
    variables = curves["variables"].max()
    findings = [
        Finding(
            f"At N = {variables} and α = {ratio:g}, two solutions most often agree in "
            f"{curve.loc[curve['mean'].idxmax(), 'overlap']:.0%} of the variables.",
            f"{curve.loc[curve['overlap'] < 0.5, 'mean'].sum():.1%} of the pairs agree in under "
            f"half, over {count(curve['formulas'].max(), 'formula')}.",
        )
        for ratio, curve in curves[curves["variables"] == variables].groupby("ratio")
    ]
    chart = (
        canvas(420, 260)
        .mark_line()
        .encode(
            alt.X("overlap:Q", title="share of variables that agree"),
            alt.Y("density:Q", title="probability density"),
            *dashed("variables", "variables, N"),
            alt.Facet("ratio:O", title="α", columns=2),
        )
    )
    caption = "Over all pairs of a formula’s samples, and then over formulas (Figure 13)."
    figure = Figure("landscape-overlaps", "The overlap of two solutions", caption, chart, curves)
    return Section("Overlaps", findings, [figure])


def frozen(run: Run) -> Section:
    rows, limits = trusted(run, "frozen"), run.rows("landscape_limits")
    if rows.empty:
        return Section("Frozen variables")
    curves = means(rows, ["variables", "ratio", "sweeps"], "frozen").merge(
        limits.drop(columns="formulas")
    )
    curves["fit"] = curves["limit"] + curves["amplitude"] * curves["sweeps"] ** -curves["exponent"]
    findings = [
        Finding(
            f"At α = {ratio:g}, the share of frozen variables extrapolates to "
            f"{listed(map(_limit, each['variables'], each['limit']))}.",
            f"From walks of {count(rows['sweeps'].max(), 'sweep')} in the first cluster found.",
        )
        for ratio, each in limits.groupby("ratio")
    ]
    hue, shape = shaped(rows["variables"], "variables, N")
    base = alt.Chart().encode(
        alt.X("sweeps:Q", title="time (sweeps)")
        .scale(type="log", nice=False)
        .axis(values=_DECADES),
        hue,
    )
    title = "share never flipped"
    fits = base.transform_filter("datum.sweeps >= 8 && isValid(datum.fit)").mark_line()
    layers = alt.layer(
        base.mark_point(filled=True).encode(alt.Y("mean:Q", title=title).scale(zero=False), shape),
        fits.encode(alt.Y("fit:Q", title=title)),
        data=charts.ROWS,
        width=400,
        height=260,
    )
    columns = [
        _SIZE,
        Column("ratio", "α", "g"),
        Column("formulas", "Formulas", ",d"),
        Column("last", "At the end", ".3f"),
        Column("last_error", "Standard error", ".3f"),
        Column("limit", "Limit", ".3f"),
        Column("exponent", "Exponent", ".2f"),
    ]
    blocks: list[Figure | Listing] = [
        Figure(
            "landscape-frozen",
            "Variables that a walk at T = 0 has never flipped",
            "Lines are fits of a limit plus a power of the time (Figure 14).",
            layers.facet(alt.Facet("ratio:O", title="α"), columns=2),
            curves,
        ),
        Listing(
            "landscape-limits",
            "The extrapolated share of frozen variables",
            "A curve that does not level off has no limit; its end is then an upper bound.",
            columns,
            limits,
        ),
    ]
    return Section("Frozen variables", findings, [*blocks, *_limits_by_size(limits)])


def _limits_by_size(limits: pd.DataFrame) -> list[Figure]:
    rows = limits[limits["limit"] > 0]
    if rows["variables"].nunique() < 2:
        return []
    chart = (
        canvas(400, 260)
        .mark_line(point=POINT)
        .encode(
            alt.X("variables:Q", title="variables, N")
            .scale(type="log", nice=False, padding=15)
            .axis(values=rows["variables"].unique().tolist()),
            alt.Y("limit:Q", title="share frozen in the limit").scale(
                type="log", nice=False, padding=15
            ),
            *shaped(rows["ratio"], "α"),
        )
    )
    caption = "Both scales are logarithmic, so only limits above 0 are drawn (Figure 14, inset)."
    return [Figure("landscape-limits", "The limit against the size", caption, chart, rows)]


def _limit(variables: int, limit: float) -> str:
    return f"{'no clear limit' if pd.isna(limit) else format(limit, '.0%')} at N = {variables}"
