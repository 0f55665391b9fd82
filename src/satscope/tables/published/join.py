"""Which instances a published row is about: by GBD hash, or else by name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import pandas as pd

_SUFFIXES = re.compile(r"(\.(cnf|dimacs)(\.txt)?)?(\.(gz|bz2|xz|lzma|zst))?$")
_HASH_PREFIX = re.compile(r"([0-9a-f]{32})(?:-|$)")


class Label(NamedTuple):
    """How a row or an instance is identified. Either part may be empty."""

    name: str
    hash: str


class Match(NamedTuple):
    """`reason` says why there is no match; `instances` are then those that came close."""

    instances: list[Label]
    reason: str = ""


class Matcher:
    """Matches each of `rows`. A name must single out one formula and one row."""

    def __init__(self, instances: pd.DataFrame, rows: Iterable[Label]) -> None:
        known = list(map(Label, instances["instance"], instances["gbd_hash"].fillna("")))
        self._by_name = {label.name: label for label in known}
        self._by_hash: dict[str, list[Label]] = defaultdict(list)
        for label in known:
            if label.hash:
                self._by_hash[label.hash].append(label)
        self._by_tail = _by_tail(known)
        self._rows_by_tail = _by_tail(rows)

    def match(self, row: Label) -> Match:
        if copies := self._by_hash.get(row.hash or _parts(row.name)[0]):
            return Match(copies)
        if not row.name:
            return Match([], "no instance has this hash" if row.hash else "the row has no name")
        tail = next((tail for tail in _tails(row.name) if tail in self._by_tail), None)
        if tail is None:
            return Match([], f"no instance has this {'hash or ' if row.hash else ''}name")
        exact = self._by_name.get(row.name)
        named = [exact] if exact else self._by_tail[tail]
        if row.hash and any(label.hash for label in named):
            return Match(named, "the name matches, but the hash differs")
        if len({label.hash or label.name for label in named}) > 1:
            return Match(named, "ambiguous: different formulas have this name")
        if len(self._rows_by_tail[tail]) > 1 and (row.hash or not exact):
            return Match(named, "ambiguous: different rows have this name")
        return Match(named)


def _parts(name: str) -> tuple[str, list[str]]:
    """The hash that starts a file's name, if any; and its folders and bare name, in lower case."""
    *folders, file = unicodedata.normalize("NFC", name).casefold().replace("\\", "/").split("/")
    stem = _SUFFIXES.sub("", file, count=1)
    prefix = _HASH_PREFIX.match(stem)
    if prefix is None:
        return "", [*folders, stem]
    return prefix[1], [*folders, stem[prefix.end() :] or stem]


def _tails(name: str) -> Iterator[str]:
    """The name with all its folders, and then with ever fewer."""
    parts = _parts(name)[1]
    return ("/".join(parts[start:]) for start in range(len(parts)))


def _by_tail(labels: Iterable[Label]) -> dict[str, list[Label]]:
    found = defaultdict(list)
    for label in labels:
        for tail in _tails(label.name):
            found[tail].append(label)
    return dict(found)
