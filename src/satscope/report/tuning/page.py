"""The page's sections, and the account of the runs behind them."""

from pathlib import Path

from satscope.report.blocks import Column, Finding, Listing, Section
from satscope.report.page import publish
from satscope.report.run import Run
from satscope.report.tuning import gains, sweeps
from satscope.report.wording import count, listed
from satscope.tables.schema import ANSWERS

_LEAD = (
    "The experiments of “Parameter Setting in SAT Solver using Machine Learning Techniques”. Cost "
    "is conflicts on the preprocessed formula, and means are geometric. A run without an answer "
    "counts as its whole budget."
)
_PURPOSES = {
    "race": "Our races",
    "grid": "The paper’s grid",
    "sweep": "Sweeps",
    "test": "Held-out formulas",
}


def write_page(tables: Path, page: Path, paper: Path) -> None:
    run = Run(tables)
    sections = [
        gains.section(run),
        _effort(run),
        sweeps.sensitivity(run),
        sweeps.conflicts_and_time(run),
        _formulas(run),
    ]
    publish("Setting a solver’s parameters", _LEAD, sections, page, paper)


def _effort(run: Run) -> Section:
    table = run.table("tuning_runs")
    runs = table.rows.assign(censored=~table.rows["status"].isin(ANSWERS))
    spent = runs.groupby("purpose").agg(
        runs=("seed", "size"),
        censored=("censored", "sum"),
        conflicts=("conflicts", "sum"),
        seconds=("spent_seconds", "sum"),
    )
    findings = []
    if "grid" in spent.index:
        share = spent.loc["race"] / spent.loc["grid"].clip(1e-9)
        findings.append(
            Finding(
                f"Our races took {share['seconds']:.0%} of the grid’s solver time.",
                f"That is {share['runs']:.0%} of its runs and {share['conflicts']:.0%} of its "
                f"conflicts. The grid has {count(table.about['grid'], 'setting')}.",
            )
        )
    for status, rows in runs[runs["censored"]].groupby("status"):
        if status != "censored":
            first = rows.fillna({"message": "it reached its limit"}).iloc[0]
            detail = f"Each counts as its whole budget. One is on {first['instance']}: "
            headline = f"{count(len(rows), 'run')} ended in the status {status}."
            findings.append(Finding(headline, f"{detail}{first['message']}.", "alarm"))
    columns = [
        Column("purpose", "Purpose"),
        Column("runs", "Runs", ",d"),
        Column("censored", "Censored", ",d"),
        Column("conflicts", "Conflicts", ",d"),
        Column("seconds", "CPU s", ",.1f"),
    ]
    caption = "A run that serves two purposes is made once, and charged to both."
    rows = spent.reindex([p for p in _PURPOSES if p in spent.index]).rename(_PURPOSES).reset_index()
    listing = Listing("tuning-effort", "Solver runs", caption, columns, rows)
    return Section("The cost of training", findings, [listing])


def _formulas(run: Run) -> Section:
    rows, findings = run.rows("tuning_instances"), []
    if len(unused := rows[rows["status"] != "ok"]):
        headline = f"{count(len(unused), 'instance')} could not be used."
        findings.append(Finding(headline, f"{listed(unused['message'])}.", "alarm"))
    most = run.rows("tuning_runs").groupby("instance")["conflicts"].max()
    if len(idle := most.index[most == 0]):
        headline = f"No run had a conflict on {len(idle):,} of {count(len(most), 'formula')}."
        detail = (
            f"Preprocessing or propagation solves {listed(idle)}. Every setting ties there, which "
            "draws the gains towards 1. Tune on harder formulas."
        )
        findings.append(Finding(headline, detail, "caveat"))
    columns = [
        Column("instance", "Instance"),
        Column("family", "Family"),
        Column("split", "Use"),
        Column("status", "Status"),
        Column("variables", "Variables", ",d"),
        Column("clauses", "Clauses", ",d"),
    ]
    caption = "Sizes are before preprocessing. A copy of another formula is not used."
    listing = Listing("tuning-instances", "The formulas", caption, columns, rows)
    return Section("Formulas", findings, [listing])
