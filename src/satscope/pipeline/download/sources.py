"""What a user asks for: queries, hashes, URLs, and files that list the last two."""

import codecs
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from satscope.errors import InputError
from satscope.tables.sheet import MAX_BYTES, read_sheet

_HASH = r"(?P<hash>[0-9a-f]{32})"
_NAME = re.compile(rf"{_HASH}([-.][^/\\]*)?", re.IGNORECASE)
_URL = re.compile(rf"https?://[^/?#\s]+/([^?#\s]*/)?{_HASH}([-.][^/?#\s]*)?/?([?#]\S*)?", re.I)
_QUERY = re.compile(r"[=<>]|\s(un)?like\s", re.IGNORECASE)
_MISTYPED = re.compile(r"[0-9a-f]{16}|^\w+:/|^\d[.,]?\d*e\+\d+$", re.IGNORECASE)
_COLUMNS = ("url", "uri", "hash", "gbd_hash", "gbdhash")
_NO_ADDRESS = "is neither a GBD hash (32 hexadecimal digits) nor an http(s) URL that ends in one"


@dataclass(frozen=True)
class Address:
    hash: str
    url: str | None = None  # None: on the configured server


def address(word: str) -> Address | None:
    """From a hash, a URL, or a file name that starts with the hash, as GBD's do."""
    if match := _URL.fullmatch(word):
        url = word[: match.start("hash")] + match["hash"].lower() + word[match.end("hash") :]
        return Address(match["hash"].lower(), url)
    return Address(match["hash"].lower()) if (match := _NAME.fullmatch(word)) else None


def sort_sources(sources: Iterable[str | os.PathLike[str]]) -> tuple[list[str], list[Address]]:
    """The queries among `sources`, and the addresses that the others give."""
    queries, addresses = [], []
    for source in sources:
        if not isinstance(source, str) or os.path.isfile(source):  # noqa: PTH113
            addresses += read_list(Path(source))
        elif found := address(source.strip()):
            addresses.append(found)
        elif _QUERY.search(source) and "://" not in source:
            queries.append(source.strip())
        else:
            raise InputError(
                f"'{source}' is no file and no query, and it {_NO_ADDRESS}; "
                "a query is one argument, such as 'track=main_2024 and result=sat'"
            )
    return queries, addresses


def read_list(path: Path) -> list[Address]:
    """An instance a line below any title, or a sheet's column of URLs or hashes."""
    if not path.is_file():
        raise InputError(f"there is no list of hashes or URLs at {path.absolute()}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a list may have at most {MAX_BYTES >> 20} MB")
    data = path.read_bytes()
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = data.decode("utf-16" if wide else "utf-8-sig", errors="replace").splitlines()
    addresses: list[Address] = []
    for number, line in enumerate(lines, 1):
        words = re.findall(r"[^\s,;|\"'“”‘’\u200b\ufeff]+", re.sub(r"(^|[\s\"])#.*", "", line))  # noqa: RUF001
        found = {each.hash: each for each in map(address, words) if each}
        if len(found) > 1:
            raise InputError(
                f"{path}: line {number}: several hashes; give one a line, or a CSV sheet "
                "with a column named 'hash'"
            )
        if found:
            addresses += found.values()
        elif words and (addresses or any(map(_MISTYPED.search, words))):
            raise InputError(f"{path}: line {number}: {line.strip()[:100]!r} {_NO_ADDRESS}")
        elif len(words) > 1 and _is_header(line):
            return _read_column(path)
    if not addresses:
        raise InputError(f"{path}: the file lists no GBD hash or URL")
    return addresses


def _is_header(line: str) -> bool:
    return any(cell.strip(' "').casefold() in _COLUMNS for cell in re.split(r"[\t,;|]", line))


def _read_column(path: Path) -> list[Address]:
    sheet, addresses = read_sheet(path, _COLUMNS), []
    for row, cell in enumerate(sheet.column(*_COLUMNS)):
        if not (found := address(cell)):
            raise sheet.fault(row, f"{cell[:100]!r} {_NO_ADDRESS}")
        addresses.append(found)
    if not addresses:
        raise InputError(f"{path}: the sheet lists no GBD hash or URL")
    return addresses
