"""`satscope download`"""

from pathlib import Path
from typing import Annotated

import typer

from satscope.cli.output import FormatOption, emit
from satscope.progress import say

_SHOWN = dict.fromkeys(("path", "family", "expected", "status"), str)


def download(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE...", help="Queries, hashes, URLs, or files that list hashes or URLs."
        ),
    ],
    folder: Annotated[
        Path,
        typer.Option("--folder", "-o", file_okay=False, help="Gets the files and instances.csv."),
    ] = Path("downloads"),
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Default: the public benchmark-database.de.")
    ] = None,
    database: Annotated[
        str | None, typer.Option(metavar="NAME", help="The one with the families. Default: meta.")
    ] = None,
    connections: Annotated[int | None, typer.Option(help="Files at a time. Default: 2.")] = None,
    retries: Annotated[int | None, typer.Option(help="For each request. Default: 4.")] = None,
    timeout_seconds: Annotated[
        float | None, typer.Option(help="How long the server may be silent. Default: 60.")
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Ask again for a query's matches and the metadata.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", "-n", help="List the instances, and fetch none.")
    ] = False,
    style: FormatOption = None,
) -> None:
    """Download from the Global Benchmark Database. Exits with 1 if any file fails.

    \b
    satscope download track=main_2024 --folder main2024
    satscope run --config instances=main2024/instances.csv
    """
    from satscope.pipeline.download import sheet

    options = {
        "server": server,
        "database": database,
        "connections": connections,
        "retries": retries,
        "timeout_seconds": timeout_seconds,
    }
    given = {name: value for name, value in options.items() if value is not None}
    try:
        table = sheet.download(*sources, folder=folder, dry_run=dry_run, refresh=refresh, **given)
    except KeyboardInterrupt:
        say("Interrupted. Finished files are kept; run the same command again for the rest.")
        raise
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    columns = dict.fromkeys(table.columns, str) if style in ("csv", "json") else _SHOWN
    emit([{str(name): value for name, value in row.items()} for row in rows], columns, style, None)
    if failed := [row for row in rows if row["status"] == "failed"]:
        say("\n".join(f"failed: {Path(row['path']).name}: {row['message']}" for row in failed))
        say("Run the same command again to retry what failed.")
        raise typer.Exit(1)
