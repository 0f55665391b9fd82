"""The selectors on one scenario."""

from collections.abc import Iterator, Mapping
from typing import Any

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Block, Column, Figure, Finding, Listing, Paragraph, Section
from satscope.report.run import Run
from satscope.report.wording import count, interval_text, listed

_TITLE = "Selectors"
_BASELINES = ("single best", "virtual best")
_COLUMNS = (
    Column("label", "Selector"),
    Column("solved", "Solved", ",d"),
    Column("par10", "PAR-10 (s)", ",.2f"),
    Column("gap_closed", "Gap closed", "z.0%"),
    Column("gap_interval", "95% interval", "s"),
)
_AGAINST_FOREST = (
    Column("gain_over_forest", "Saved against the forest (s)", "z,.2f", in_latex=False),
    Column("forest_interval", "95% interval", "s", in_latex=False),
)


def section(run: Run) -> Section:
    table = run.table("selection")
    if obstacle := table.about.get("obstacle"):
        reason = f"No selector was evaluated: {obstacle}"
        return Section(_TITLE, [Finding(reason)], [Paragraph(reason)])
    rows = [row for _, row in table.rows.iterrows()]
    scores = table.rows.assign(
        label=table.rows["selector"] + (" (" + table.rows["solver"] + ")").fillna(""),
        gap_interval=[interval_text(row, "gap_closed", "z.0%") for row in rows],
        forest_interval=[interval_text(row, "gain_over_forest", "z,.2f") for row in rows],
    ).sort_values("par10", kind="stable")
    blocks: list[Block] = [_scenario(table.about, rows[0]), _figure(scores), _listing(scores)]
    return Section(_TITLE, list(_findings(scores)), blocks)


def _scenario(about: Mapping[str, Any], row: pd.Series) -> Paragraph:
    repeated = f", repeated {about['repetitions']} times" * (about["repetitions"] > 1)
    return Paragraph(
        f"The scenario “{about['scenario']}” has {count(row['formulas'], 'instance')}, "
        f"{count(about['solvers'], 'solver')}, {count(about['features'], 'feature')} and a cutoff "
        f"of {row['cutoff']:g} s. Validation is {about['folds']}-fold{repeated}. The selector auto "
        "chooses its feature steps; the others buy the default ones "
        f"({listed(about['default_steps']) or 'none'}), for {about['default_seconds']:,.3g} s on "
        "average."
    )


def _findings(scores: pd.DataFrame) -> Iterator[Finding]:
    """Of `auto` if it ran, since the best of several has the benefit of hindsight."""
    by_name = scores.set_index("selector", drop=False)
    single, virtual = (by_name.loc[[name]].iloc[0] for name in _BASELINES)
    if pd.isna(virtual["gap_closed"]):
        yield Finding(
            f"There is nothing to select: no solver is ever faster than {single['solver']}."
        )
        return
    selectors = by_name.drop(list(_BASELINES))
    row = selectors.loc[["auto"] if "auto" in selectors.index else selectors.index].iloc[0]
    name = row["selector"]
    yield Finding(
        f"The selector {name} {_verdict(row, 'gain')} the single best solver.",
        f"It solves {row['solved']:,d} of {row['formulas']:,} and closes {row['gap_closed']:z.0%} "
        f"of the PAR-10 gap (95% interval {row['gap_interval']}). The single best, "
        f"{single['solver']}, solves {single['solved']:,d} and the virtual best "
        f"{virtual['solved']:,d}. The lowest PAR-10 of a selector is that of {selectors.index[0]}.",
    )
    if name != "forest" and "forest" in selectors.index:
        yield Finding(
            f"It {_verdict(row, 'gain_over_forest')} the plain regression forest.",
            f"It saves {row['gain_over_forest']:z,.2f} s of PAR-10 (paired 95% interval "
            f"{row['forest_interval']}).",
        )


def _verdict(row: pd.Series, gain: str) -> str:
    if row[f"{gain}_low"] > 0:
        return "beats"
    return "is worse than" if row[f"{gain}_high"] < 0 else "does not clearly differ from"


def _listing(scores: pd.DataFrame) -> Listing:
    caption = (
        "The gap runs from the PAR-10 of the solver that is best on all the data (0%) to that of "
        "the fastest solver on each instance (100%). Intervals are from a paired bootstrap."
    )
    columns = _COLUMNS + _AGAINST_FOREST * bool(scores["gain_over_forest"].notna().any())
    return Listing("selection", "The selectors by PAR-10", caption, columns, scores)


def _figure(scores: pd.DataFrame) -> Figure:
    rows = scores.assign(
        key=scores["label"].map(charts.keys(scores["label"])),
        colour=[charts.GREY if s in _BASELINES else charts.COLOURS[5] for s in scores["selector"]],
    )
    names = alt.Y("key:N", title=None).axis(labelExpr=charts.NAME_OF_KEY, labelLimit=300)
    base = alt.Chart(charts.ROWS, width=520, height=alt.Step(24)).encode(names)
    bars = base.mark_bar(height=14).encode(
        alt.X("gain:Q", title="PAR-10 saved against the single best (s)"),
        alt.Color("colour:N", scale=None),
        tooltip=["label:N", "solved:Q", alt.Tooltip("gap_closed:Q", format=".0%")],
    )
    chart = bars + base.mark_rule().encode(x="gain_low:Q", x2="gain_high:Q")
    caption = "Longer is better. The lines are paired 95% intervals."
    return Figure("selection-gain", "Every selector against the single best", caption, chart, rows)
