"""What each method gains on the held-out formulas."""

from collections.abc import Iterator

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Column, Figure, Finding, Listing, Section
from satscope.report.run import Run
from satscope.report.wording import capitalised, count, interval_text, listed
from satscope.tables.schema.tuning import ALL

METHODS = {
    "default": "the defaults",
    "fixed": "the best fixed setting",
    "paper": "the paper’s model",
    "ours": "our model",
    "family-best": "the family’s best, in hindsight",
    "instance-best": "the formula’s best, in hindsight",
}
_MEASURES = {
    "conflicts": "Conflicts",
    "cpu_seconds": "CPU time",
    "with_features": "With features",
}
_PREDICTING = ("fixed", "paper", "ours")
_ROOM_FOR_OWN_AXES = 30
_TITLE = "Held-out formulas"


def section(run: Run) -> Section:
    ratios = run.rows("tuning_comparisons")
    if ratios.empty:
        detail = "The model is saved, but nothing here tells how good it is. Raise tuning.hold_out."
        return Section(_TITLE, [Finding("No formula was held out.", detail, "caveat")])
    summary, choices = run.rows("tuning"), run.rows("tuning_choices")
    blocks = (_by_family(ratios), _table(summary, ratios), _by_formula(choices), _settings(choices))
    return Section(_TITLE, list(_findings(summary, ratios)), blocks)


def _verdict(row: pd.Series, noun: str) -> str:
    """Such as `1.50 times fewer conflicts (1.20 to 1.90)`."""
    word = "fewer" if noun == "conflicts" else "less"
    if row["gain"] < 1:
        ends = {"gain": "gain", "gain_low": "gain_high", "gain_high": "gain_low"}
        row, word = pd.Series({end: 1 / row[other] for end, other in ends.items()}), "more"
    factor, space, interval = _cell(row).partition(" ")
    return f"{factor} times {word} {noun}{space}{interval}"


def _findings(summary: pd.DataFrame, ratios: pd.DataFrame) -> Iterator[Finding]:
    ours = ratios[ratios["method"] == "ours"]
    overall = ours[ours["family"] == ALL].set_index(["rival", "measure"])
    totals = summary[summary["family"] == ALL].set_index("method")
    for rival in ("default", "fixed", "paper"):
        if rival in totals.index:
            conflicts, cpu, paid = (overall.loc[[(rival, name)]].iloc[0] for name in _MEASURES)
            unclear = not (conflicts["gain_low"] > 1 or conflicts["gain_high"] < 1)
            yield Finding(
                f"Our model needs {_verdict(conflicts, 'conflicts')} than {METHODS[rival]}.",
                f"It takes {_verdict(cpu, 'CPU time')}, and {_verdict(paid, 'CPU time')} once "
                "features are paid for."
                + " These formulas are too few to tell the two apart."
                * bool(unclear),
            )
    against = ours[(ours["rival"] == "default") & (ours["measure"] == "conflicts")]
    if len(worse := against[(against["family"] != ALL) & (against["gain"] < 1 / 1.1)]):
        yield Finding(
            f"Our model is over 10% worse than the defaults on {count(len(worse), 'family')}.",
            f"The figure gives the intervals for {listed(worse['family'])}.",
            "caveat",
        )
    if censored := int(totals["censored"].reindex(["default", *_PREDICTING]).sum()):
        headline = f"{count(censored, 'held-out run')} gave no answer."
        detail = "They count as the budget, which is too little. Raise tuning.test_conflicts."
        yield Finding(headline, detail, "caveat")


def _by_family(ratios: pd.DataFrame) -> Figure:
    rows = ratios[(ratios["rival"] == "default") & (ratios["measure"] == "conflicts")]
    rows = rows[rows["method"].isin([*_PREDICTING, "instance-best"])]
    families = [ALL, *sorted(set(rows["family"]) - {ALL})][: charts.MAX_PANELS]
    rows = rows[rows["family"].isin(families)]
    shown = rows.assign(
        family=rows["family"].map(charts.keys(families)),
        method=rows["method"].map({m: charts.key(i, METHODS[m]) for i, m in enumerate(METHODS)}),
    )
    legend = alt.Legend(labelExpr=charts.NAME_OF_KEY, title=None)
    plain = alt.Chart(charts.ROWS, width=620, height=alt.Step(9))
    base = plain.encode(
        alt.Y("family:N", title=None).axis(
            labelExpr=charts.NAME_OF_KEY, grid=True, tickBand="extent"
        ),
        alt.YOffset("method:N"),
    )
    title = "the default’s conflicts over the method’s"
    chart = alt.LayerChart(
        layer=[
            plain.mark_rule(color=charts.DARK_GREY).encode(x=alt.datum(1)),
            base.transform_filter("isValid(datum.gain_low)")
            .mark_rule()
            .encode(
                alt.Stroke("method:N", legend=None).scale(range=charts.COLOURS),
                x="gain_low:Q",
                x2="gain_high:Q",
            ),
            base.mark_point(filled=True, size=50, opacity=1).encode(
                alt.X("gain:Q", title=title)
                .scale(type="log", nice=False, padding=10)
                .axis(orient="top"),
                alt.Color("method:N", legend=legend).scale(range=charts.COLOURS),
                alt.Shape("method:N", legend=legend),
                tooltip="gain:Q",
            ),
        ]
    )
    caption = (
        f"Further right is better. Bars are 95% intervals. {ALL} weights the families equally. The "
        "best in hindsight is among the settings that were tried, and includes luck."
    )
    kept = shown[["family", "method", "gain", "gain_low", "gain_high"]]
    return Figure("tuning-gains", "Gain over the defaults", caption, chart, kept)


def _table(summary: pd.DataFrame, ratios: pd.DataFrame) -> Listing:
    rows = summary[summary["method"] != "default"].set_index(["family", "method"])
    columns = [Column("family", "Family"), Column("name", "Method")]
    shown = [("default", name, heading) for name, heading in _MEASURES.items()]
    for rival, measure, heading in [*shown, ("fixed", "conflicts", "Conflicts, over fixed")]:
        part = ratios[(ratios["rival"] == rival) & (ratios["measure"] == measure)]
        part, key = part.set_index(["family", "method"]), f"{measure}_over_{rival}"
        rows[key] = pd.Series([_cell(row) for _, row in part.iterrows()], part.index, "str")
        columns.append(Column(key, heading, in_latex=measure != "cpu_seconds"))
    rows = rows.reset_index().sort_values("family", key=lambda names: names != ALL, kind="stable")
    rows["name"] = rows["method"].map(METHODS).map(capitalised)
    caption = (
        "How many times better than the defaults, with 95% intervals. The last column is against "
        "the best fixed setting."
    )
    return Listing("tuning-methods", "The methods", caption, columns, rows)


def _cell(row: pd.Series) -> str:
    interval = "" if pd.isna(row["gain_low"]) else f" ({interval_text(row, 'gain', '.2f')})"
    return f"{row['gain']:.2f}{interval}"


def _by_formula(choices: pd.DataFrame) -> Figure:
    families = sorted(set(choices["family"]))[: charts.MAX_PANELS]
    defaults = choices[choices["method"] == "default"].set_index("instance")["conflicts"]
    rows = choices[choices["method"].isin(("ours", "paper")) & choices["family"].isin(families)]
    shown = rows.assign(
        default=rows["instance"].map(defaults),
        panel=rows["family"].map(charts.keys(families)),
        method=rows["method"].map(METHODS),
    )
    columns, width = charts.panel_grid(len(families), fewest_columns=4)
    own_axes = len(families) <= _ROOM_FOR_OWN_AXES
    side = width - 60 * own_axes
    base = alt.Chart(charts.ROWS, width=side, height=min(side, 160))
    scale = alt.Scale(type="log", nice=False, padding=8)
    axis = alt.Axis(format="~s", tickCount=3, labelOverlap="greedy", labelSeparation=3)
    x = alt.X("default:Q", title="conflicts, default", scale=scale, axis=axis)
    diagonal = base.mark_line(color=charts.GREY).encode(x, y="default:Q")
    if not own_axes:
        low, high = (alt.datum(float(end)) for end in shown["default"].agg(["min", "max"]))
        once = base.transform_aggregate(points="count()")
        diagonal = once.mark_rule(color=charts.GREY).encode(x=low, y=low, x2=high, y2=high)
    layers = alt.LayerChart(
        layer=[
            diagonal,
            base.mark_point(size=30).encode(
                x,
                alt.Y("conflicts:Q", title="conflicts, tuned", scale=scale, axis=axis),
                alt.Color("method:N", title=None).scale(range=charts.COLOURS[2:0:-1]),
                alt.Shape("method:N", title=None),
            ),
        ]
    )
    chart = charts.in_panels(layers, columns, width)
    if own_axes:
        chart = chart.resolve_scale(x="independent", y="independent")
    caption = "A point a formula, over its seeds. Below the line, tuning wins."
    kept = shown[["panel", "method", "default", "conflicts"]]
    return Figure("tuning-formulas", "Tuned against default", caption, chart, kept)


def _settings(choices: pd.DataFrame) -> Listing:
    rows = choices[choices["method"].isin(("fixed", "ours", "family-best"))]
    rows = rows.assign(family=rows["family"].mask(rows["method"] == "fixed", ALL))
    counts = rows.groupby(["family", "method", "setting"]).size().reset_index(name="formulas")
    counts["method"] = counts["method"].map(METHODS).map(capitalised)
    columns = [Column(name, name.capitalize()) for name in ("family", "method", "setting")]
    columns.append(Column("formulas", "Formulas", ",d"))
    return Listing("tuning-settings", "The settings that were chosen", "", columns, counts)
