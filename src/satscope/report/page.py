"""The report: which sections it has, and where they are written."""

from collections.abc import Callable, Sequence
from pathlib import Path

from satscope.atomic import write_text
from satscope.report.blocks import Section
from satscope.report.claims import Claim
from satscope.report.markup import to_html
from satscope.report.paper import write_paper
from satscope.report.run import Run
from satscope.report.sections import (
    classification,
    cost,
    evolution,
    instances,
    overview,
    portfolio,
    problems,
    provenance,
    rules,
    runtimes,
    self_similarity,
    structure,
)
from satscope.report.summary import summarise

# Each section, in the page's order, and the table without which it is left out.
SECTIONS: Sequence[tuple[Callable[[Run], Section], str]] = (
    (overview.section, "features"),
    (self_similarity.section, "covers"),
    (structure.section, "features"),
    (evolution.section, "evolution"),
    (classification.section, "classification"),
    (runtimes.section, "runtimes"),
    (portfolio.section, "portfolio"),
    (rules.section, "rules"),
    (cost.section, "features"),
    (instances.section, "features"),
    (problems.section, "features"),
    (provenance.section, "features"),
)
_LEAD = (
    "“The paper” is “The Fractal Dimension of SAT Formulas”. Its claims are about industrial "
    "instances, so random and crafted ones may well differ."
)


def write_report(tables: Path, page: Path, paper: Path) -> None:
    """Write the HTML `page` and the files in `paper` from a run's folder of `tables`."""
    run = Run(tables)
    run.table("features")  # A folder without it is an error, not an empty report.
    sections = [section(run) for section, table in SECTIONS if run.has(table)]
    publish("The structure of your SAT instances", _LEAD, sections, page, paper, list(Claim))


def publish(
    title: str,
    lead: str,
    sections: Sequence[Section],
    page: Path,
    paper: Path,
    claims: Sequence[Claim] = (),
) -> None:
    """Pages with different file names may share one `paper` folder."""
    summary = summarise(sections, claims)
    write_paper([Section(title, blocks=summary.listings()), *sections], paper, owner=page.stem)
    write_text(page, to_html(title, lead, summary, sections))
