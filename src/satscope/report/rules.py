"""The page of the rules study: the rules over the structure features, then the methods."""

from pathlib import Path

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Column, Figure, Finding, Listing, Paragraph, Section
from satscope.report.page import publish
from satscope.report.run import Run
from satscope.report.sections import rules
from satscope.report.wording import count, listed

_LEAD = (
    "A rule is a formula in disjunctive normal form. A SAT solver searches for the one that fits "
    "most rows, with the fewest terms and then the fewest literals."
)
_NAMES = {
    "totalizer": "totalizer",
    "sequential": "sequential counter",
    "sorting": "sorting network",
    "maxsat": "MaxSAT",
}
_METHOD = (
    "Each table has random bits, labelled by a hidden rule with some labels flipped. Every method "
    "maximises the rows that a rule with as many terms fits, with the same solver, the same budget "
    "of work and no help from heuristics. Three bisect on “at least K rows fit”, each with its own "
    "encoding; their size is that of the largest such constraint that they wrote. That of MaxSAT "
    "(RC2) is of the counters that it built over its cores. Values are medians over the tables, "
    "with runs that spent their budget counted as they stood."
)
_COLUMNS = (
    Column("rows", "Rows", ",d"),
    Column("name", "Method"),
    Column("variables", "Variables", ",.0f"),
    Column("clauses", "Clauses", ",.0f"),
    Column("calls", "Solver calls", ",.0f"),
    Column("conflicts", "Conflicts", ",.0f"),
    Column("cpu_seconds", "CPU seconds", ".3f"),
    Column("correct", "Rows that fit", ",.0f"),
    Column("proved", "Proved", "d"),
    Column("tables", "Tables", "d"),
)


def write_page(tables: Path, page: Path, paper: Path) -> None:
    run = Run(tables)
    sections = [rules.section(run), _methods(run.rows("rules_methods"))]
    publish("Rules learnt by SAT", _LEAD, sections, page, paper)


def _methods(trials: pd.DataFrame) -> Section:
    trials = trials.assign(name=trials["encoding"].fillna(trials["method"]).map(_NAMES))
    groups = trials.groupby(["rows", "name"], sort=False)
    medians = groups[[column.key for column in _COLUMNS[2:-2]]].median().astype(float)
    rows = medians.assign(proved=groups["proved"].sum(), tables=groups.size()).reset_index()
    caption = "Medians over the tables. A hollow point: not every table’s optimum was proved."
    return Section(
        "Encodings and MaxSAT",
        _findings(trials, rows[rows["rows"] == rows["rows"].max()]),
        [
            Paragraph(_METHOD),
            Figure("rules-methods", "Size and time", caption, _chart(rows), rows),
            Listing("rules-methods", "Size and time", "", _COLUMNS, rows),
        ],
    )


def _findings(trials: pd.DataFrame, largest: pd.DataFrame) -> list[Finding]:
    totals = trials.groupby("name")[["proved", "cpu_seconds"]].sum()
    totals = totals.sort_values(["proved", "cpu_seconds"], ascending=[False, True])
    tables = count(len(trials) // len(totals), "table")
    sizes = largest[largest["name"] != _NAMES["maxsat"]].sort_values("clauses")
    return [
        Finding(
            f"By optima proved and then by time, the order is: {', '.join(totals.index)}.",
            f"Of {tables}: "
            + listed(f"{name} proved {n} in {s:.2f} s" for name, n, s in totals.itertuples())
            + ".",
        ),
        Finding(
            f"At {sizes['rows'].iloc[0]:,} rows, the smallest encoding for bisection is the "
            f"{sizes['name'].iloc[0]}.",
            "Clauses: "
            + listed(f"{name} {n:,.0f}" for name, n in sizes[["name", "clauses"]].to_numpy())
            + ".",
        ),
    ]


def _chart(rows: pd.DataFrame) -> alt.HConcatChart:
    names, sizes = list(_NAMES.values()), rows["rows"].unique().tolist()
    colours = alt.Scale(domain=names, range=charts.COLOURS[: len(names)])
    panels = []
    for key, title in (("clauses", "clauses that count the rows"), ("cpu_seconds", "CPU time (s)")):
        base = (
            alt.Chart(charts.ROWS, width=400, height=280)
            .transform_filter(alt.datum[key] > 0)
            .encode(
                alt.X("rows:Q").scale(type="log", nice=False, padding=15).axis(values=sizes),
                alt.Y(f"{key}:Q", title=title).scale(type="log"),
                alt.Color("name:N", title=None, scale=colours),
                tooltip=["name:N", "rows:Q", f"{key}:Q", "proved:Q"],
            )
        )
        points = base.encode(alt.Shape("name:N", title=None).scale(domain=names))
        solid = points.mark_point(size=70, filled=True, opacity=1).transform_filter(
            alt.datum.proved == alt.datum.tables
        )
        hollow = points.mark_point(size=60, fill="white", opacity=1)
        panels.append(base.mark_line() + hollow + solid)
    return alt.hconcat(*panels)
