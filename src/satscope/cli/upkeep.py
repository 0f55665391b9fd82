"""`satscope status`, `satscope report` and `satscope prune`: looking after a long run."""

import os
from pathlib import Path
from typing import Annotated

import typer

from satscope.cli.output import FormatOption, emit
from satscope.progress import say

Results = Annotated[Path, typer.Argument(help="The run's results folder.")]


def status(results: Results = Path("results"), style: FormatOption = None) -> None:
    """Show how far the latest run is, a row a stage."""
    from satscope.pipeline.lock import holder
    from satscope.pipeline.record import STATUS_COLUMNS, status_rows

    rows = status_rows(results)
    emit(rows, STATUS_COLUMNS, style, None)
    if running := holder(results):
        say(f"Running, as {running}.")
    elif any(row["finished"] < row["instances"] for row in rows):
        say("Not running. Repeat the run's command to go on.")


def report(results: Results = Path("results")) -> None:
    """Write a report on what is finished so far, also while the run goes on."""
    from satscope.pipeline.partial import write_partial_report

    print(write_partial_report(results, os.cpu_count() or 1))


def prune(
    results: Results = Path("results"),
    delete: Annotated[bool, typer.Option("--delete", help="Without it, only count.")] = False,
    style: FormatOption = None,
) -> None:
    """Count, or delete, the stored results that the latest run's settings do not use."""
    from satscope.pipeline.prune import PRUNE_COLUMNS, prune_store

    rows = prune_store(results, delete)
    emit(rows, PRUNE_COLUMNS, style, None)
    if unused := sum(row["unused"] for row in rows):
        say(f"Deleted {unused:,} files." if delete else "Add --delete to delete the unused files.")
