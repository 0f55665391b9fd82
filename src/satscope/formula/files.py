"""Find the CNF files below a folder."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from satscope.errors import InputError
from satscope.progress import say

_CNF_NAME = re.compile(r"\.(cnf|dimacs)(\.txt)?(\.(gz|bz2|xz|lzma|zst))?$", re.IGNORECASE)


def find_formulas(folder: Path, exclude: Collection[Path] = ()) -> list[Path]:
    """The files named like CNF, sorted. Links are followed, and hidden names are passed over."""
    found: list[Path] = []
    others: list[Path] = []
    _search(folder, {path.resolve() for path in exclude} - {folder.resolve()}, found, others)
    rule = "named *.cnf or *.dimacs, compressed or not"
    if not found:
        raise InputError(f"{folder}: no file here is {rule}")
    if others:
        say(f"{folder}: passed over {len(others)} file(s) not {rule}, such as {others[0].name}")
    return found


def is_formula_name(name: str) -> bool:
    return bool(_CNF_NAME.search(name))


def printable(path: str | os.PathLike[str]) -> str:
    """A file name as valid text: bytes that are not UTF-8 become escapes."""
    return os.fsencode(path).decode(errors="backslashreplace")


def _search(folder: Path, barred: set[Path], found: list[Path], others: list[Path]) -> None:
    real = folder.resolve()
    if real in barred:
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            _search(folder / entry.name, barred | {real}, found, others)
        else:
            (found if is_formula_name(entry.name) else others).append(folder / entry.name)
