"""The pages of a results folder, each written from its tables."""

from pathlib import Path

from satscope.report import rules, selection
from satscope.report.decomposition import page as decomposition
from satscope.report.landscape import page as landscape
from satscope.report.page import write_report
from satscope.report.tuning import page as tuning

PAGES = {
    "report": write_report,
    "selection": selection.write_page,
    "landscape": landscape.write_page,
    "tuning": tuning.write_page,
    "decomposition": decomposition.write_page,
    "rules": rules.write_page,
}


def write_page(page: Path) -> None:
    """Write `RESULTS/NAME.html`, and its tables and figures in `RESULTS/paper`."""
    PAGES[page.stem](page.with_name("tables"), page, page.with_name("paper"))
