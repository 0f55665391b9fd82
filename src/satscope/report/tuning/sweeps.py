"""The paper's exploration: conflicts against each parameter, and against time."""

import re

import altair as alt
import numpy as np
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Column, Figure, Finding, Listing, Section
from satscope.report.run import Run
from satscope.report.wording import count
from satscope.tables.schema import ANSWERS

_MAX_POINTS = 3000


def sensitivity(run: Run) -> Section:
    rows = run.rows("tuning_sweeps")
    if rows.empty:
        return Section("Sensitivity")
    groups = rows.groupby(["family", "parameter"], sort=False)["relative"]
    best = rows.loc[groups.idxmin()].assign(span=(groups.max() / groups.min()).to_numpy())
    spans = np.exp(np.log(best["span"]).groupby(best["parameter"]).mean()).sort_values()
    finding = Finding(
        f"Conflicts vary most with {spans.index[-1]}: {spans.iloc[-1]:.1f} times over its sweep.",
        "That is the worst value over the best, as a mean over the families. Noise alone makes it "
        "more than 1, most of all on satisfiable formulas.",
    )
    columns = [
        Column("family", "Family"),
        Column("parameter", "Parameter"),
        Column("value", "Best value"),
        Column("relative", "Conflicts over the default’s", ".2f"),
        Column("span", "Worst over best", ".2f"),
        Column("runs", "Runs a value", ",d"),
    ]
    listing = Listing("tuning-best-values", "The best value of each sweep", "", columns, best)
    parameters = enumerate(rows.groupby("parameter", sort=False), 1)
    figures = [_sweep(number, str(name), part) for number, (name, part) in parameters]
    return Section("Sensitivity", [finding], [*figures, listing])


def _sweep(number: int, parameter: str, rows: pd.DataFrame) -> Figure:
    families = sorted(set(rows["family"]))[: charts.MAX_PANELS]
    rows = rows[rows["family"].isin(families)]
    spread = np.exp(rows["error"].fillna(0))
    shown = rows.assign(
        panel=rows["family"].map(charts.keys(families)),
        value=rows["value"].map(charts.keys(rows["value"].unique())),
        low=rows["relative"] / spread,
        high=rows["relative"] * spread,
    )
    columns, width = charts.panel_grid(len(families), fewest_columns=4)
    x = alt.X("value:O", title=charts.printable(parameter)).axis(
        labelExpr=charts.NAME_OF_KEY, labelAngle=0 if width > 200 else -90, titleLimit=width
    )
    base = alt.Chart(charts.ROWS, width=width, height=110)
    y = (
        alt.Y("relative:Q", title="conflicts / default’s")
        .scale(type="log", nice=False, padding=8)
        .axis(labelOverlap="greedy")
    )
    layers = alt.LayerChart(
        layer=[
            base.mark_rule(color=charts.GREY).encode(y=alt.datum(1)),
            base.mark_rule(color=charts.COLOURS[0]).encode(x, y="low:Q", y2="high:Q"),
            base.mark_line(
                point=alt.OverlayMarkDef(color=charts.COLOURS[0]), color=charts.COLOURS[0]
            ).encode(x, y, tooltip=["conflicts:Q", "runs:Q", "censored:Q"]),
        ]
    )
    name = parameter if re.fullmatch("[a-z][a-z0-9_-]{0,39}", parameter) else number
    return Figure(
        f"tuning-sweep-{name}",
        f"Conflicts against {parameter}",
        "On training formulas, with the other parameters at their defaults, or as this one needs "
        "them to have an effect. Bars are one standard error.",
        charts.in_panels(layers, columns, width),
        shown[["panel", "value", "relative", "low", "high", "conflicts", "runs", "censored"]],
    )


def conflicts_and_time(run: Run) -> Section:
    runs = run.rows("tuning_runs").drop_duplicates(["instance", "setting", "seed"])
    runs = runs[runs["status"].isin(ANSWERS) & (runs["conflicts"] > 0) & (runs["cpu_seconds"] > 0)]
    runs = runs.merge(run.rows("tuning_instances")[["instance", "family"]])
    logs = runs[["conflicts", "cpu_seconds"]].astype(float).apply(np.log)
    within = logs - logs.groupby(runs["instance"]).transform("mean")
    if len(runs) < 3 or not within.std().all():
        return Section("Conflicts and time")
    alone, across = (part["conflicts"].corr(part["cpu_seconds"]) for part in (within, logs))
    finding = Finding(
        f"Conflicts stand for time with a correlation of {alone:.2f} on one "
        f"formula, and {across:.2f} across formulas.",
        f"Of the logarithms, over {count(len(runs), 'run')} that answered.",
    )
    families = sorted(set(runs["family"]))
    shown = charts.sample_families(runs, _MAX_POINTS)
    shown = shown.assign(family=shown["family"].map(charts.keys(families)))
    chart = (
        alt.Chart(charts.ROWS, width=620, height=340)
        .mark_point(size=16, opacity=0.6, color=charts.COLOURS[0])
        .encode(
            alt.X("conflicts:Q", title="conflicts").scale(type="log").axis(tickCount=6),
            alt.Y("cpu_seconds:Q", title="CPU time (s)").scale(type="log").axis(tickCount=6),
        )
    )
    if len(families) <= len(charts.COLOURS):
        legend = alt.Legend(labelExpr=charts.NAME_OF_KEY, symbolOpacity=1, title=None)
        chart = chart.encode(
            alt.Color("family:N", legend=legend).scale(range=charts.COLOURS),
            alt.Shape("family:N", legend=legend),
        )
    sample = f" A sample of {len(shown):,} is drawn." * (len(shown) < len(runs))
    figure = Figure(
        "tuning-conflicts-time",
        "Conflicts against time",
        f"A point a run.{sample}",
        chart,
        shown[["family", "conflicts", "cpu_seconds"]],
    )
    return Section("Conflicts and time", [finding], [figure])
