"""The folder of downloads. Its `.gbd/` holds the server's answers and what has been verified."""

import json
import re
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from satscope.atomic import write_text
from satscope.errors import DimacsError
from satscope.formula.files import is_formula_name
from satscope.pipeline.download.checksum import text_hash
from satscope.pipeline.download.client import FetchError
from satscope.tables.store import digest

_ABANDONED_SECONDS = 24 * 3600
_NAME_LENGTH = 160


def file_name(hash: str, suggested: str) -> str:
    """`HASH-NAME` as GBD has it, in portable characters and with a formula's suffix."""
    name = re.split(r"[/\\]", suggested)[-1].removeprefix(f"{hash}-").removeprefix(hash)
    name = re.sub(r"[^A-Za-z0-9._-]", "_", name)[-_NAME_LENGTH:]
    name = hash + (f"-{name}" if name and not name.startswith(".") else name)
    return (
        name
        if is_formula_name(name)
        else re.sub(r"(\.(gz|bz2|xz|lzma|zst))?$", r".cnf\1", name, count=1)
    )


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.records = path / ".gbd"
        self.records.mkdir(parents=True, exist_ok=True)

    def remembered(self, question: list[Any], ask: Callable[[], Any], refresh: bool) -> Any:
        """The answer that `ask` gave the first time, or the last time with `refresh`."""
        record = self.records / "answers" / f"{digest(question)}.json"
        if not refresh and (answer := _read(record)) is not None:
            return answer
        write_text(record, json.dumps(answer := ask()))
        return answer

    @cached_property
    def _names(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for file in sorted(self.path.iterdir()):
            if (is_formula_name(file.name) or len(file.name) == 32) and file.is_file():
                names[file.name[:32]].append(file.name)
        return names

    def candidates(self, hash: str) -> list[str]:
        """The files that were named after `hash` before this download, whoever put them here."""
        return self._names.get(hash, [])

    def verified(self, hash: str) -> str | None:
        """The file that has been verified and has kept its size and date since."""
        stamp = _read(self.records / "verified" / hash)
        return next((name for name in self.candidates(hash) if self._stamp(name) == stamp), None)

    def adopt(self, hash: str) -> str | None:
        """Verify the candidates, and return the first that is right."""
        for name in self.candidates(hash):
            with suppress(DimacsError):
                if text_hash(self.path / name) == hash:
                    return self._record(hash, name)
        return None

    def admit(self, hash: str, download: Path, suggested: str) -> str:
        """Give a download its final name, or raise `FetchError` if it is not the file."""
        try:
            found = text_hash(download)
        except DimacsError as error:
            raise FetchError(error.cause) from None
        if found != hash:
            raise FetchError(f"the server sent another file, whose hash is {found}")
        name = file_name(hash, suggested)
        self.set_aside(name)
        download.replace(self.path / name)
        return self._record(hash, name)

    def set_aside(self, name: str) -> None:
        """Free the name of a file that failed the check: it must be neither measured nor lost."""
        if name in self.candidates(name[:32]):
            with suppress(FileNotFoundError):
                (self.path / name).replace(self.path / f"{name}.wrong")

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """A folder for unfinished files. Those that a killed run left go after a day."""
        for old in self.records.glob("partial-*"):
            with suppress(FileNotFoundError):  # another run is at work in it
                touched = max(path.stat().st_mtime for path in (old, *old.iterdir()))
                if time.time() - touched > _ABANDONED_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)
        with tempfile.TemporaryDirectory("", "partial-", self.records, True) as name:
            yield Path(name)

    def _stamp(self, name: str) -> list[Any]:
        stat = (self.path / name).stat()
        return [name, stat.st_size, stat.st_mtime_ns]

    def _record(self, hash: str, name: str) -> str:
        write_text(self.records / "verified" / hash, json.dumps(self._stamp(name)))
        return name


def _read(record: Path) -> Any:
    """None if the record is missing or damaged."""
    try:
        return json.loads(record.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
