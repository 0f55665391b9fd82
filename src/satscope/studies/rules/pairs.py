"""Word pairs from a sheet."""

from satscope.errors import InputError
from satscope.progress import say
from satscope.studies.rules.suffix import ending
from satscope.tables.sheet import Sheet

Pair = tuple[str, str]


def pairs_of(sheet: Sheet, stem: str | None, form: str | None, header: bool | None) -> list[Pair]:
    """The columns so headed, or else the first two. Every cell is a word, `null` and `NA` too.

    Unless `header` says, the first row is a pair only if another row shares its suffix.
    """
    first = [cell.casefold() for cell in sheet.rows[0]]
    for name in filter(None, (stem, form)):
        if name.casefold() not in first:
            raise InputError(f"{sheet.path}: no column '{name}' among {', '.join(sheet.rows[0])}")
    named = [first.index(name.casefold()) if name else None for name in (stem, form)]
    free = (at for at, cell in enumerate(first) if cell and at not in named)
    left, right = (next(free, 0) if at is None else at for at in named)
    pairs = [(row[left], row[right]) for row in sheet.rows]
    if header is None and not (stem or form):
        suffix = ending(*pairs[0])
        header = not (suffix and any(ending(*pair) == suffix for pair in pairs[1:]))
        if header:
            say(f"'{pairs[0][0]}' and '{pairs[0][1]}' are taken as headings, and not as a pair.")
    if header is not False:
        pairs = [pair for pair, row in zip(pairs, sheet.rows, strict=True) if row != sheet.rows[0]]
    whole = list(filter(all, pairs))
    if len(whole) < len(pairs):
        say(f"Rows left out for lacking a word: {len(pairs) - len(whole):,}.")
    return whole
