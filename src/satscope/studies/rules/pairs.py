"""Word pairs from a sheet."""

from satscope.errors import InputError
from satscope.progress import say
from satscope.studies.rules.suffix import ending
from satscope.tables.sheet import Sheet

Pair = tuple[str, str]
_TITLE_ROWS = 5


def pairs_of(sheet: Sheet, stem: str | None, form: str | None, header: bool | None) -> list[Pair]:
    """The columns so headed, or else the first two. Every cell is a word, `null` and `NA` too.

    Unless `header` says, the first row is a pair only if another row shares its suffix.
    """
    rows = _from_header(sheet, [name for name in (stem, form) if name])
    first = [cell.casefold() for cell in rows[0]]
    named = [first.index(name.casefold()) if name else None for name in (stem, form)]
    free = (at for at, cell in enumerate(first) if cell and at not in named)
    left, right = (next(free, 0) if at is None else at for at in named)
    pairs = [(row[left], row[right]) for row in rows]
    if header is None and not (stem or form):
        suffix = ending(*pairs[0])
        header = not (suffix and any(ending(*pair) == suffix for pair in pairs[1:]))
        if header:
            say(f"'{pairs[0][0]}' and '{pairs[0][1]}' are taken as headings, and not as a pair.")
    if header is not False:
        pairs = [pair for pair, row in zip(pairs, rows, strict=True) if row != rows[0]]
    whole = list(filter(all, pairs))
    if len(whole) < len(pairs):
        say(f"Rows left out for lacking a word: {len(pairs) - len(whole):,}.")
    return whole


def _from_header(sheet: Sheet, headings: list[str]) -> list[list[str]]:
    """The rows from the first that has all the `headings`; those above it are a title."""
    wanted = {name.casefold() for name in headings}
    for at, row in enumerate(sheet.rows[:_TITLE_ROWS]):
        if wanted <= set(map(str.casefold, row)):
            return sheet.rows[at:]
    first = sheet.rows[0]
    absent = next(name for name in headings if name.casefold() not in map(str.casefold, first))
    raise InputError(f"{sheet.path}: no column '{absent}' among {', '.join(first)}")
