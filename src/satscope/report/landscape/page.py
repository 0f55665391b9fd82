"""The page's sections, and the account of the formulas that its averages leave out."""

from pathlib import Path

import pandas as pd

from satscope.report.blocks import Column, Finding, Listing, Section
from satscope.report.landscape import methods, space
from satscope.report.page import publish
from satscope.report.run import Run
from satscope.report.wording import count, listed
from satscope.tables.schema import TRUSTED

_SECTIONS = (
    methods.bias,
    methods.paths,
    methods.sizes,
    space.ward,
    space.complexity,
    space.overlaps,
    space.frozen,
)
_LEAD = (
    "The experiments of “Numerical Solution-Space Analysis of Satisfiability Problems”, on random "
    "3-SAT with N variables and αN clauses. A cluster is a set of solutions joined by single "
    "flips. Uniformity is measured, not guaranteed."
)
_UNFINISHED = {
    "incomplete": "ended with an incomplete survey",
    "budget spent": "spent the budget without a solution or a refutation",
}


def write_page(tables: Path, page: Path, paper: Path) -> None:
    run = Run(tables)
    sections = [*(section(run) for section in _SECTIONS), _outcomes(run.rows("landscape"))]
    publish("The space of solutions", _LEAD, sections, page, paper)


def _outcomes(points: pd.DataFrame) -> Section:
    statuses = points["status"].value_counts()
    used = points["status"].isin(TRUSTED)
    others = listed(f"{n:,} {status}" for status, n in statuses.items() if status not in TRUSTED)
    findings = [
        Finding(
            f"The figures rest on {used.sum():,} of {count(len(points), 'trial')}.",
            "A trial is one experiment on one formula."
            + (f" Left out: {others}." if others else ""),
        )
    ]
    findings += [
        Finding(
            f"{count(statuses[status], 'trial')} {ending}.",
            "The averages leave these out, and so lean towards easy formulas. Raise survey.effort.",
            "caveat",
        )
        for status, ending in _UNFINISHED.items()
        if status in statuses
    ]
    if empty := sorted(set(points["experiment"]) - set(points.loc[used, "experiment"])):
        detail = "The table of outcomes says why. Try other sizes or ratios, or more formulas."
        findings.append(Finding(f"No formula gave a result for {listed(empty)}.", detail, "caveat"))
    groups = points.groupby(["experiment", "variables", "ratio", "status"]).size()
    table = groups.unstack(fill_value=0).reset_index()
    columns = [
        Column("experiment", "Experiment"),
        Column("variables", "N", "d"),
        Column("ratio", "α", "g"),
        *(Column(status, status.capitalize(), ",d") for status in table.columns[3:]),
    ]
    caption = "Only exact and complete trials go into the figures."
    listing = Listing("landscape-outcomes", "How the trials ended", caption, columns, table)
    return Section("Outcomes", findings, [listing])
