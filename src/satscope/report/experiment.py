"""The page of the paper's experiment: its published figures, then the usual sections."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from satscope.report.blocks import Paragraph, Section
from satscope.report.claims import Claim
from satscope.report.page import publish
from satscope.report.run import Run
from satscope.report.sections import (
    classification,
    coverage,
    evolution,
    instances,
    portfolio,
    problems,
    provenance,
    published,
    self_similarity,
    structure,
)

_LEAD = (
    "The experiment of “The Fractal Dimension of SAT Formulas” (“the paper”), on the part of the "
    "track that is at hand. “The five” are its features α, Q, d(VIG), d(CVIG) and m/n."
)
_CAPTION = (
    "Compare figures only within a column: each has its own instances. {runtimes} The paper’s "
    "single best is the race’s winner. It does not say on which instances and solvers its "
    "clustering portfolio ran; 87.2% is more than its virtual best solves of the 98. Features "
    "cost what they took where they were computed, which for a scenario’s is another machine."
)
_MEASURES = (
    (self_similarity.section, "covers"),
    (structure.section, "features"),
    (evolution.section, "evolution"),
)
_STUDIES = (
    (
        classification.section,
        "classification",
        "As in the paper, a family of one instance counts, though no classifier can name it. The "
        "extra trees are not run here.",
    ),
    (portfolio.section, "portfolio", "The clustering portfolio is under “Beside the paper”."),
)
_RECORDS = (instances.section, problems.section, provenance.section)
_HEADINGS = {"track": "All {:,} instances", "files": "The {:,} with a file"}


def write_experiment(tables: Path, page: Path, paper: Path) -> None:
    """Write the HTML `page` and the files in `paper` from the experiment's folder of `tables`."""
    run, files = Run(tables), Run(tables / "files")
    track = run.rows("track")
    kept = track[~track["left_out"]]
    sizes = {"track": len(kept), "files": int(kept["read"].sum())}
    populations = {
        name: (_HEADINGS[name].format(size), Run(tables / name))
        for name, size in sizes.items()
        if size and (tables / name).is_dir()
    }
    columns = dict(populations.values())
    runtimes = coverage.runtimes_sentence(run, next(iter(columns.values()), None))
    listings = [
        published.learning_listing(columns, _CAPTION.format(runtimes=runtimes)),
        published.structure_listing(files, track),
    ]
    sections = [
        _named(Section("Beside the paper", blocks=listings), "track"),
        _named(coverage.section(run), "track"),
        *(_named(section(files), "files") for section, table in _MEASURES if files.has(table)),
        *(s for name, (_, each) in populations.items() for s in _studies(name, sizes[name], each)),
        *(_named(section(files), "files") for section in _RECORDS if files.has("features")),
    ]
    title = f"The paper’s experiment on {run.table('track').settings['paper']['track']}"
    publish(title, _LEAD, sections, page, paper, list(Claim))


def _studies(population: str, size: int, run: Run) -> Iterator[Section]:
    for make, table, remark in _STUDIES:
        if run.has(table):
            section = make(run)
            title, blocks = f"{section.title} of {size:,}", [Paragraph(remark), *section.blocks]
            yield _named(replace(section, title=title, blocks=blocks), population)


def _named(section: Section, prefix: str) -> Section:
    blocks = [
        block if isinstance(block, Paragraph) else replace(block, name=f"{prefix}-{block.name}")
        for block in section.blocks
    ]
    return replace(section, blocks=blocks)
