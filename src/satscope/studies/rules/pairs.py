"""Word pairs from a sheet."""

from satscope.errors import InputError
from satscope.progress import say
from satscope.studies.rules.suffix import endings
from satscope.tables.sheet import Sheet

Words = tuple[list[str], list[str]]  # the stems and their forms
_TITLE_ROWS = 5


def pairs_of(sheet: Sheet, stem: str | None, form: str | None, header: bool | None) -> Words:
    """The columns so headed, or else the first two. Every cell is a word, `null` and `NA` too.

    Unless `header` says, the first row is a pair only if another row shares its suffix.
    """
    rows = _from_header(sheet, [name for name in (stem, form) if name])
    first = [cell.casefold() for cell in rows[0]]
    named = [first.index(name.casefold()) if name else None for name in (stem, form)]
    free = (at for at, cell in enumerate(first) if cell and at not in named)
    left, right = (next(free, 0) if at is None else at for at in named)
    top = rows[0]
    if header is None and not (stem or form):
        suffix = next(iter(endings([top[left]], [top[right]])), None)
        header = not (suffix and endings(*_columns(rows[1:], left, right))[suffix])
        if header:
            say(f"'{top[left]}' and '{top[right]}' are taken as headings, and not as a pair.")
    if header is not False:
        rows = [row for row in rows if row != top]
    whole = [row for row in rows if row[left] and row[right]]
    if len(whole) < len(rows):
        say(f"Rows left out for lacking a word: {len(rows) - len(whole):,}.")
    return _columns(whole, left, right)


def _columns(rows: list[list[str]], left: int, right: int) -> Words:
    return [row[left] for row in rows], [row[right] for row in rows]


def _from_header(sheet: Sheet, headings: list[str]) -> list[list[str]]:
    """The rows from the first that has all the `headings`; those above it are a title."""
    wanted = {name.casefold() for name in headings}
    for at, row in enumerate(sheet.rows[:_TITLE_ROWS]):
        if wanted <= set(map(str.casefold, row)):
            return sheet.rows[at:]
    first = sheet.rows[0]
    absent = next(name for name in headings if name.casefold() not in map(str.casefold, first))
    raise InputError(f"{sheet.path}: no column '{absent}' among {', '.join(first)}")
