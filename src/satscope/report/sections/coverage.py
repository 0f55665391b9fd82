"""How much of a track was at hand, and what that means for a comparison with the paper."""

from collections.abc import Iterator

import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Column, Finding, Listing, Section
from satscope.report.run import Run
from satscope.report.sections.unmatched import unmatched_parts
from satscope.report.wording import count, listed

_PAPERS_TRACK = "SAT Race 2010"
_COUNTS = {
    "named": "Named",
    "read": "With a formula",
    "has_runtimes": "With runtimes",
    "left_out": "Left out of learning",
}


def section(run: Run) -> Section:
    rows = charts.labelled(run.rows("track")).assign(named=True)
    families = rows.groupby("family", as_index=False)[list(_COUNTS)].sum()
    listings = [
        Listing(
            "coverage",
            "Instances at hand, by family",
            "tables/paper/track.parquet has a row an instance, with its file.",
            [Column("family", "Family"), *(Column(k, text, ",d") for k, text in _COUNTS.items())],
            families,
        )
    ]
    findings, unmatched = unmatched_parts(run)
    if len(doubtful := rows.dropna(subset="reason")):
        title, columns = (
            "Files not joined",
            [Column("instance", "Instance"), Column("reason", "Why")],
        )
        caption = "A file has the instance’s name, but may be another formula."
        listings.append(Listing("not-joined", title, caption, columns, doubtful))
        headline = f"No file could be singled out for {count(len(doubtful), 'instance')}."
        findings.append(Finding(headline, caption, "caveat"))
    return Section("Coverage", [*_findings(run, rows), *findings], [*listings, *unmatched])


def runtimes_sentence(run: Run, population: Run | None) -> str:
    """Whose runs the counts are; `population` is the widest."""
    about = run.table("track").about
    if population is None or not population.has("portfolio") or population.rows("portfolio").empty:
        return "There are no runtimes, so no portfolio is simulated."
    scores = population.rows("portfolio")
    return (
        f"The runtimes are those of {about['runtimes']}: "
        f"{count(int((scores['role'] == 'solver').sum()), 'solver')} at a cutoff of "
        f"{scores['cutoff'].iloc[0]:g} s."
    )


def _findings(run: Run, rows: pd.DataFrame) -> Iterator[Finding]:
    table = run.table("track")
    paper = table.settings["paper"]
    size, read, timed = paper["size"] or len(rows), rows["read"].sum(), rows["has_runtimes"].sum()
    detail = f"Runtimes cover {timed:,}"
    if paper["scenario"]:
        detail += f", and the scenario’s features {rows['in_scenario'].sum():,}"
    detail += "."
    if len(dropped := rows[rows["left_out"]]):
        detail += (
            f" Classification and portfolios leave out the {len(dropped):,} in "
            f"{listed(sorted(set(dropped['family'])))}."
        )
    if read < size:
        detail += " The five features, and every claim about them, rest on the formulas alone."
    yield Finding(
        f"The formulas of {read:,} of the {size:,} instances are at hand.",
        detail,
        "caveat" if min(read, timed) < size else "result",
    )
    if paper["scenario"] and (unknown := table.about["without_size"]):
        headline = f"The size of {count(unknown, 'instance')} is unknown."
        detail = "The baseline on formula size needs a file, or nvarsOrig and nclausesOrig."
        yield Finding(headline, detail, "caveat")
    if paper["track"] != _PAPERS_TRACK:
        headline = f"The paper’s figures are for {_PAPERS_TRACK}, not for this track."
        yield Finding(headline, "They are shown for orientation only.", "caveat")
    elif timed and not table.about["published"]:
        yield Finding(
            f"The runtimes are those of the scenario {table.about['runtimes']}.",
            "The paper used the race’s own runs. With other solvers, machines or cutoffs, the "
            "numbers solved do not compare with its numbers.",
            "caveat",
        )
