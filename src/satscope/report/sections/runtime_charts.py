"""The cactus and scatter plots: a part of the runtimes section.

`results` has a row for every instance and solver, and `solvers` lists the best first.
"""

import math
from collections.abc import Iterator

import altair as alt
import numpy as np
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Figure

_ANSWERS = {"sat": "SAT", "unsat": "UNSAT"}
_VIRTUAL = "virtual best"
_SHORTEST_SECONDS = 0.001
_CURVE_POINTS = 300
_MAX_POINTS = 8000
_MAX_PANELS = 36


def cactus(results: pd.DataFrame, solvers: list[str], cutoff: float) -> Figure:
    solved = results[results["solved"]]
    low, high = _floor(solved["par2"], cutoff), max(cutoff, solved["par2"].max())
    # The legend's entries: a label, its look, and the solvers drawn so.
    entries = [
        (solver, colour, dash, [solver])
        for solver, colour, dash in zip(solvers, charts.COLOURS, charts.DASHES, strict=False)
    ]
    caption = "How many instances each solver solves within a time. Higher is better."
    if others := solvers[len(entries) :]:
        caption += f" The {len(entries)} best have colours; hover over a line for its name."
        entries.append(("other solvers", charts.GREY, [1, 0], others))
    curves = [
        {"solver": solver, "mark": charts.key(rank, label)}
        | _curve(solved.loc[solved["solver"] == solver, "par2"], high)
        for rank, (label, _, _, members) in enumerate(entries)
        for solver in members
    ][::-1]
    looks = {
        charts.key(rank, label): (colour, dash)
        for rank, (label, colour, dash, _) in enumerate(entries)
    }
    if len(solvers) > 1:
        mark = charts.key(len(entries), _VIRTUAL)
        fastest = solved.groupby("instance")["par2"].min()
        curves.append({"solver": _VIRTUAL, "mark": mark} | _curve(fastest, high))
        looks[mark] = (charts.DARK_GREY, [1, 3])
    if solved["instance"].nunique() > _CURVE_POINTS:
        caption += f" A line is drawn through at most {_CURVE_POINTS} of its points."
    rows = pd.DataFrame(curves).rename_axis("curve").reset_index()
    colours, dashes = zip(*looks.values(), strict=True)
    legend = alt.Legend(
        title=None,
        labelExpr=charts.NAME_OF_KEY,
        orient="right",
        symbolType="stroke",
        symbolSize=900,
        symbolStrokeWidth=2,
    )
    chart = (
        alt.Chart(charts.ROWS, width=720, height=400)
        .transform_flatten(["seconds", "solved"])
        .mark_line(interpolate="step-after", strokeWidth=1.8)
        .encode(
            alt.X("seconds:Q", title="CPU time (s, log scale)")
            .scale(type="log", domain=[low, high], nice=False)
            .axis(_time_axis(low, cutoff)),
            alt.Y("solved:Q", title="instances solved").axis(tickMinStep=1, format=",d"),
            alt.Color("mark:N", legend=legend).scale(domain=list(looks), range=colours),
            alt.StrokeDash("mark:N", legend=legend).scale(domain=list(looks), range=dashes),
            detail="curve:N",
            tooltip=["solver:N"],
        )
    )
    return Figure("cactus", "Cactus plot", caption, chart, rows)


def _curve(seconds: "pd.Series[float]", end: float) -> dict[str, object]:
    ordered = np.sort(seconds.clip(lower=_SHORTEST_SECONDS))
    kept = np.linspace(0, len(ordered) - 1, min(len(ordered), _CURVE_POINTS)).round().astype(int)
    return {"seconds": [*ordered[kept], end], "solved": [*(kept + 1), len(ordered)]}


def scatter(results: pd.DataFrame, solvers: list[str], cutoff: float) -> Iterator[Figure]:
    best, *rivals = solvers[: _MAX_PANELS + 1]
    if not rivals:
        return
    answered = results[results["status"].isin(_ANSWERS)]
    answers = answered.groupby("instance")["status"].first().map(_ANSWERS)
    seconds = results.pivot(index="instance", columns="solver", values="par2")
    shown = seconds.sample(min(len(seconds), _MAX_POINTS // len(rivals)), random_state=0)
    shown = shown.clip(lower=_SHORTEST_SECONDS)
    rows = pd.concat(
        pd.DataFrame({"panel": key, "best": shown[best], "rival": shown[rival]})
        for rival, key in charts.keys(rivals).items()
    ).reset_index()
    rows["answer"] = answers.reindex(rows["instance"]).fillna("unknown").to_numpy()
    caption = (
        f"Above the diagonal, {best} is faster. An unsolved instance is drawn at twice the limit, "
        "beyond the dotted line. Hover over a point for its name."
    )
    if len(shown) < len(seconds):
        caption += f" A random sample of {len(shown):,} of the {len(seconds):,} instances is drawn."
    if len(solvers) > len(rivals) + 1:
        caption += f" Only the next {len(rivals)} solvers have a panel."
    low = _floor(pd.concat([rows["best"], rows["rival"]]), cutoff)
    chart = _panels(charts.printable(best), len(rivals), low, cutoff, legend=len(answers) > 0)
    yield Figure("solver-scatter", f"Each solver against {best}", caption, chart, rows)


def _panels(best: str, panels: int, low: float, cutoff: float, legend: bool) -> alt.FacetChart:
    columns = min(panels, 3 if panels <= 9 else 6)
    side = 290 if columns <= 3 else 150
    scale = alt.Scale(type="log", domain=[low, 2 * cutoff], nice=False, padding=6)
    axis = _time_axis(low, cutoff, side)
    answers = [*_ANSWERS.values(), "unknown"]
    shown = alt.Legend(title=None, symbolOpacity=1) if legend else None
    colours = [*charts.COLOURS[:2], charts.DARK_GREY if legend else charts.COLOURS[0]]
    points = (
        alt.Chart()
        .mark_point(filled=True, size=side // 9, opacity=0.65)
        .encode(
            alt.X("best:Q", title=[best, "CPU time (s)"], scale=scale, axis=axis),
            alt.Y("rival:Q", title=["the panel’s solver", "CPU time (s)"], scale=scale, axis=axis),
            alt.Color("answer:N", legend=shown).scale(domain=answers, range=colours),
            alt.Shape("answer:N", legend=shown).scale(
                domain=answers, range=["triangle-up", "square", "circle"]
            ),
            tooltip=[
                "instance:N",
                alt.Tooltip("best:Q", title="best solver (s)", format=",.3f"),
                alt.Tooltip("rival:Q", title="panel’s solver (s)", format=",.3f"),
            ],
        )
    )
    once = alt.Chart().transform_aggregate(points="count()")
    start, limit, end = (alt.datum(at) for at in (low, cutoff, 2 * cutoff))
    dotted = once.mark_rule(color=charts.DARK_GREY, strokeDash=[1, 3])
    guides = [
        once.mark_rule(color=charts.GREY).encode(x=start, y=start, x2=end, y2=end),
        dotted.encode(x=limit),
        dotted.encode(y=limit),
    ]
    layers = alt.layer(*guides, points, data=charts.ROWS, width=side, height=side)
    return charts.in_panels(layers, columns, side)


def _floor(seconds: "pd.Series[float]", cutoff: float) -> float:
    """The left end of a time axis."""
    return float(min(max(seconds.min(), _SHORTEST_SECONDS), cutoff / 10))


def _time_axis(low: float, cutoff: float, longest_title: int = 300) -> alt.Axis:
    decades = range(math.ceil(math.log10(low)), math.floor(math.log10(2 * cutoff)) + 1)
    return alt.Axis(
        values=[10.0**decade for decade in decades],
        labelExpr="format(datum.value, datum.value < 1000 ? '~g' : '~s')",
        labelOverlap="greedy",
        labelSeparation=2,
        labelFontSize=10,
        labelFlush=False,
        titleLimit=longest_title,
    )
