"""Bring a folder up to date with what was asked for. A file's failure is only that file's."""

import errno
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Literal

from rich import filesize
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

from satscope.pipeline.download.catalogue import Catalogue, Entry
from satscope.pipeline.download.client import Client, FetchError, UnavailableError
from satscope.pipeline.download.folder import Folder
from satscope.pipeline.download.settings import DownloadSettings
from satscope.pipeline.download.sources import Address
from satscope.progress import say

_PATIENCE = 5  # files in a row for which a server may be unavailable


@dataclass(frozen=True)
class Download:
    entry: Entry
    name: str
    status: Literal["present", "downloaded", "failed", "missing"]  # the last in a dry run only
    message: str | None = None


def synchronize(
    queries: Sequence[str],
    addresses: Sequence[Address],
    settings: DownloadSettings,
    *,
    dry_run: bool = False,
    refresh: bool = False,
) -> list[Download]:
    """A row an instance, in order of hash. A dry run fetches only the listing and the metadata."""
    path = settings.folder
    client, folder = Client(settings), Folder(path)
    done, wanted = [], []
    with client.session:
        for entry in Catalogue(settings, client, folder, refresh).entries(queries, addresses):
            if name := folder.verified(entry.hash):
                done.append(Download(entry, name, "present"))
            elif dry_run:
                done.append(Download(entry, entry.name, "missing"))
            else:
                wanted.append(entry)
        if wanted:
            say(f"{path}: fetching {len(wanted):,} of {len(wanted) + len(done):,} instances")
            done += _Transfer(client, folder).run(wanted, settings.connections)
    counts = sorted(Counter(download.status for download in done).items())
    say(f"{path}: {', '.join(f'{count:,} {status}' for status, count in counts)}")
    return sorted(done, key=lambda download: download.entry.hash)


class _Transfer:
    def __init__(self, client: Client, folder: Folder) -> None:
        self.client, self.folder = client, folder
        self.bytes = 0
        self.disk_full: str | None = None
        self.outages: Counter[str] = Counter()

    def run(self, entries: list[Entry], connections: int) -> list[Download]:
        columns = (
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            TextColumn("{task.fields[size]}"),
        )
        bar = Progress(
            *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
        )
        task = bar.add_task("Downloading", total=len(entries), size="")

        def advance(size: int) -> None:
            self.bytes += size
            bar.update(task, size=filesize.decimal(self.bytes))

        done = []
        # Unlike an executor's, these threads are daemons: Ctrl-C waits for no stalled connection.
        with self.folder.scratch() as scratch, bar, ThreadPool(connections) as pool:
            try:
                for download in pool.imap_unordered(
                    lambda entry: self._obtain(entry, scratch / entry.hash, advance), entries
                ):
                    done.append(download)
                    bar.advance(task)
            finally:
                self.client.stopped.set()
        return done

    def _obtain(self, entry: Entry, partial: Path, advance: Callable[[int], None]) -> Download:
        host = entry.url.split("/")[2]
        try:
            if name := self.folder.adopt(entry.hash):
                return Download(entry, name, "present")
            self.folder.set_aside(entry.name)
            if self.disk_full:
                raise FetchError(f"not tried: {self.disk_full}")
            if self.outages[host] >= _PATIENCE:
                raise FetchError(
                    f"not tried: {host} was unavailable for {_PATIENCE} files in a row"
                )
            suggested = self.client.save(entry.url, partial, advance)
            self.outages[host] = 0
            name = self.folder.admit(entry.hash, partial, suggested or entry.name)
            return Download(entry, name, "downloaded")
        except FetchError as error:
            self.outages[host] += isinstance(error, UnavailableError)
            cause = str(error)
        except OSError as error:
            cause = f"{self.folder.path}: {error.strerror}"
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                self.disk_full = cause
        partial.unlink(missing_ok=True)
        return Download(entry, entry.name, "failed", cause)
