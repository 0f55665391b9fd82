"""Learn the ending that turns most stems into their forms.

A pair fits at most one suffix, so the suffix that fits most pairs is the commonest. Counting finds
the optimum that an SMT solver would search for, and proves it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple
from unicodedata import normalize

from satscope.errors import InputError

SUFFIX_COLUMNS = {"suffix": str, "matches": int, "rows": int}


class Suffix(NamedTuple):
    """In `matches` of the `rows`, the form is the stem followed by `suffix`."""

    suffix: str
    matches: int
    rows: int


def endings(stems: Iterable[str], forms: Iterable[str]) -> Counter[str]:
    """What each form adds to its stem, both in Unicode's composed form, where it extends it."""
    stems, forms = ([normalize("NFC", word) for word in words] for words in (stems, forms))
    extends = map(str.startswith, forms, stems)
    return Counter(filter(None, compress(map(str.removeprefix, forms, stems), extends)))


def best_suffixes(stems: Sequence[str], forms: Sequence[str], length: int | None) -> list[Suffix]:
    """Every suffix of `length` characters (None: of any) that fits a pair, the best first."""
    if length is not None and length < 1:
        raise InputError(f"length: a suffix has at least 1 character, not {length}")
    if not (rows := len(stems)):
        raise InputError("found no row with two words")
    found = [
        Suffix(s, n, rows) for s, n in endings(stems, forms).items() if length in (None, len(s))
    ]
    if not found:
        wanted = "a suffix" if length is None else f"a suffix of length {length}"
        raise InputError(
            f"in none of the {rows:,} pairs is the second word the first plus {wanted}; "
            "check which columns are the stem and the form"
        )
    return sorted(found, key=lambda each: (-each.matches, each.suffix))
