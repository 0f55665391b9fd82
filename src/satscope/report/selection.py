"""The page of the selection study: the selectors, then the holes in the scenario's files."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from satscope.report.blocks import Column, Finding, Listing, Paragraph, Section
from satscope.report.page import publish
from satscope.report.run import Run
from satscope.report.sections.selection import section
from satscope.report.wording import count
from satscope.tables.aslib import summarise_holes

_LEAD = (
    "Each selector is tested on instances that it has not seen, and pays for its features. PAR-10 "
    "is the mean time, with an unsolved instance counted as ten times the cutoff."
)


def write_page(tables: Path, page: Path, paper: Path) -> None:
    run = Run(tables)
    sections = [section(run), *_hole_sections(run.rows("selection_holes"))]
    publish("Algorithm selection", _LEAD, sections, page, paper)


def _hole_sections(holes: pd.DataFrame) -> Iterator[Section]:
    if holes.empty:
        return
    lines = summarise_holes(holes)
    finding = Finding(
        f"The scenario’s files have {count(len(lines), 'kind')} of hole.",
        "The section on holes names each, with what is assumed in its place.",
        "caveat",
    )
    columns = [Column(name, name.capitalize()) for name in holes.columns]
    listing = Listing("selection-holes", "Every hole", "", columns, holes)
    yield Section("Holes", [finding], [*map(Paragraph, lines), listing])
