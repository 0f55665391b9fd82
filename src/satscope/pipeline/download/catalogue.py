"""Which instances were asked for, and what the server's metadata say of them.

Each answer is remembered, so a rerun needs no network and has the same instances.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import quote, urlencode

from satscope.errors import InputError
from satscope.pipeline.download.client import Client, FetchError, UnavailableError, one_line
from satscope.pipeline.download.folder import Folder, file_name
from satscope.pipeline.download.settings import DownloadSettings
from satscope.pipeline.download.sources import Address, address
from satscope.progress import say
from satscope.tables.store import digest

Facts = dict[str, dict[str, str]]  # by hash, then by feature
_FEATURES = ("family", "result", "filename")
_UNSET = ("", "none", "empty", "unknown")


@dataclass(frozen=True)
class Entry:
    hash: str
    url: str
    name: str  # what the file will be called if the server and its metadata agree
    family: str | None
    expected: str | None


@dataclass(frozen=True)
class Catalogue:
    settings: DownloadSettings
    client: Client
    folder: Folder
    refresh: bool

    def entries(self, queries: Sequence[str], addresses: Sequence[Address]) -> list[Entry]:
        server, urls = self.settings.server, {}
        for query in queries:
            ask = partial(self._matches, query)
            for hash in self.folder.remembered([server, query], ask, self.refresh):
                urls[hash] = f"{server}/file/{hash}"
        urls |= {each.hash: each.url or f"{server}/file/{each.hash}" for each in addresses}
        homes = defaultdict(list)
        for hash, url in sorted(urls.items()):
            home, is_gbd, _ = url.partition(f"/file/{hash}")
            homes[home if is_gbd else server].append(hash)
        entries = []
        for home, hashes in homes.items():
            facts = self._facts(home, hashes)
            for hash in hashes:
                known = facts.get(hash, {})
                name = file_name(hash, known.get("filename", ""))
                result = known.get("result", "").lower()
                expected = result if result in ("sat", "unsat") else None
                entries.append(Entry(hash, urls[hash], name, known.get("family"), expected))
        return entries

    def _matches(self, query: str) -> list[str]:
        """Only the hashes of the listing are used, so it cannot send us anywhere else."""
        server = self.settings.server
        url = f"{server}/getinstances?{urlencode({'query': query, 'context': 'cnf'})}"
        with self.folder.scratch() as scratch:
            try:
                self.client.save(url, scratch / "listing")
            except FetchError as error:
                raise InputError(f"{server}: the query '{query}' failed: {error}") from None
            lines = (scratch / "listing").read_text("utf-8", "replace").splitlines()
        hashes = []
        for line in map(str.strip, lines):
            if found := address(line):
                hashes.append(found.hash)
            elif line and not line.startswith("#"):
                raise InputError(f"{server}: its answer is no list of GBD URLs: {line[:100]!r}")
        if not hashes:
            raise InputError(f"{server}: no instance matches the query '{query}'")
        return hashes

    def _facts(self, server: str, hashes: list[str]) -> Facts:
        url = f"{server}/getdatabase/{quote(self.settings.database, safe='')}"
        try:
            ask = partial(self._look_up, url, hashes)
            return dict(self.folder.remembered([url, hashes], ask, self.refresh))
        except UnavailableError as error:
            say(f"{url}: {error}; families and results are missing until a run gets them")
            return {}

    def _look_up(self, url: str, hashes: list[str]) -> Facts:
        """The database is fetched again only if our copy lacks one of `hashes`."""
        copy = self.folder.records / f"{digest(url)}.db"
        facts = read_metadata(copy) if copy.exists() and not self.refresh else {}
        if not facts.keys() >= set(hashes):
            with self.folder.scratch() as scratch:
                try:
                    self.client.save(url, scratch / "metadata")
                    facts = read_metadata((scratch / "metadata").replace(copy))
                except UnavailableError:
                    raise
                except FetchError as error:
                    say(f"{url}: {error}")
        facts = {hash: facts[hash] for hash in hashes if hash in facts}
        if not any("family" in known for known in facts.values()):
            say(
                f"{url}: found no family for these instances; name another database, "
                "or ask again with `satscope download --refresh`"
            )
        return facts


def read_metadata(path: Path) -> Facts:
    """Nothing if `path` is no GBD database. Of several values, the least counts, as on the server.

    A feature with one value an instance is a column of `features`; one with many has a table.
    """
    values: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)) as db:
            db.text_factory = lambda data: data.decode(errors="replace")
            tables = {
                row[0] for row in db.execute("SELECT name FROM sqlite_master WHERE type='table'")
            }
            columns = {row[1] for row in db.execute("PRAGMA table_info(features)")}
            for feature in (tables | columns).intersection(_FEATURES):
                source = (
                    f"value FROM {feature}" if feature in tables else f"{feature} FROM features"
                )
                for hash, value in db.execute(f"SELECT hash, {source}"):
                    known, text = values[hash], one_line(str(value))
                    if text.lower() not in _UNSET:
                        known[feature].add(text)
    except sqlite3.DatabaseError:
        return {}
    for known in values.values():
        if len(known.get("result", ())) > 1:  # answers that disagree settle nothing
            del known["result"]
    return {hash: {name: min(v) for name, v in known.items()} for hash, known in values.items()}
