"""Download into a folder, and describe the instances in a sheet that the workflow reads."""

import os
from pathlib import Path
from typing import Any

import pandas as pd

from satscope.atomic import write_text
from satscope.errors import InputError
from satscope.pipeline.download.settings import DownloadSettings
from satscope.pipeline.download.sources import sort_sources
from satscope.pipeline.download.transfer import synchronize
from satscope.progress import say
from satscope.tables.spreadsheet import as_text
from satscope.tables.store import digest

SHEET = "instances.csv"
_COLUMNS = ["path", "family", "expected", "gbd_hash"]


def download(
    *sources: str | os.PathLike[str],
    folder: str | os.PathLike[str] = "downloads",
    dry_run: bool = False,
    refresh: bool = False,
    **settings: Any,
) -> pd.DataFrame:
    """Fetch instances from the Global Benchmark Database, and list them in `instances.csv`.

    A source is a query, a hash, a URL, or a file that lists hashes or URLs. `settings` are
    `server`, `database`, `connections`, `retries` and `timeout_seconds`. Returns the sheet's
    rows with usable paths, a `status` and a `message`; a file that fails raises nothing.

    >>> download("track=main_2024 and family=miter", folder="miters")
    """
    if not sources or settings.keys() & {"query", "list"}:
        raise InputError("give each query, hash, URL or list as a positional argument")
    parsed = DownloadSettings.parse({**settings, "folder": os.fspath(folder)})
    path = parsed.folder
    downloads = synchronize(*sort_sources(sources), parsed, dry_run=dry_run, refresh=refresh)
    rows = pd.DataFrame(
        [
            (d.name, d.entry.family, d.entry.expected, d.entry.hash, d.status, d.message)
            for d in downloads
        ],
        columns=[*_COLUMNS, "status", "message"],
        dtype="str",
    )
    if not dry_run:
        _write_sheet(rows[_COLUMNS].fillna("").map(as_text).to_csv(index=False), path)
    return rows.assign(path=[str(path / name) for name in rows["path"]])


def _write_sheet(text: str, folder: Path) -> None:
    """A sheet that is not as the last download left it is the user's, and is moved aside."""
    sheet, ours = folder / SHEET, folder / ".gbd" / SHEET
    old = sheet.read_bytes() if sheet.exists() else None
    if old == text.encode():
        return
    if old and not (ours.exists() and ours.read_bytes() == old):
        kept = sheet.replace(sheet.with_stem(f"instances-{digest(old.hex())[:8]}"))
        say(f"{sheet} held other content, which is now in {kept.name}")
    write_text(sheet, text)
    write_text(ours, text)
