"""Learn the ending that turns most stems into their forms.

A pair fits at most one suffix, so the suffix that fits most pairs is the commonest. Counting finds
the optimum that an SMT solver would search for, and proves it.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import starmap
from typing import NamedTuple
from unicodedata import normalize

from satscope.errors import InputError

SUFFIX_COLUMNS = {"suffix": str, "matches": int, "rows": int}


class Suffix(NamedTuple):
    """In `matches` of the `rows`, the form is the stem followed by `suffix`."""

    suffix: str
    matches: int
    rows: int


def ending(stem: str, form: str) -> str:
    """What `form` adds to `stem`, both in Unicode's composed form; empty if it is no extension."""
    stem, form = normalize("NFC", stem), normalize("NFC", form)
    return form[len(stem) :] if form.startswith(stem) else ""


def best_suffixes(pairs: Iterable[tuple[str, str]], length: int | None) -> list[Suffix]:
    """Every suffix of `length` characters (None: of any) that fits a pair, the best first."""
    if length is not None and length < 1:
        raise InputError(f"length: a suffix has at least 1 character, not {length}")
    counts = Counter(starmap(ending, pairs))
    if not (rows := counts.total()):
        raise InputError("found no row with two words")
    found = [Suffix(s, n, rows) for s, n in counts.items() if s and length in (None, len(s))]
    if not found:
        wanted = "a suffix" if length is None else f"a suffix of length {length}"
        raise InputError(
            f"in none of the {rows:,} pairs is the second word the first plus {wanted}; "
            "check which columns are the stem and the form"
        )
    return sorted(found, key=lambda each: (-each.matches, each.suffix))
