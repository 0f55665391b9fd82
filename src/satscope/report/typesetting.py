"""The font and the column widths with which a table fits the line of LaTeX's `article`.

Widths are in ems, and no glyph of Computer Modern is wider than it is taken to be.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

_LINE_POINTS = 345
_WIDEST_GLYPH = 1.03
_KERNING = 1.02
_GLYPHS = {
    glyph: ems
    for ems, glyphs in (
        (0.28, "il.,:;!'’[]|"),
        (0.34, "fj- "),
        (0.40, "rst()I_"),
        (0.45, "cez"),
        (0.50, "0123456789ago/$*?–"),
        (0.56, "bdhknpquvxyJS"),
        (0.79, "wABCDEFGHKLNOPQRTUVXYZ+−×<>=≤≥&αχ"),
        (0.84, "m%#"),
    )
    for glyph in glyphs
}
_SHORT_WORD = r"(?<!\S)\S{1,12}(?: +|$)"
_PART_OF_A_WORD = r"[^\s/_.-]{0,11}[/_.-] *|\S{1,12} *| +"


class Font(NamedTuple):
    size: str
    em_points: float
    padding: int


_FONTS = (Font("footnotesize", 8.5, 3), Font("scriptsize", 7.98, 2), Font("tiny", 6.81, 2))


class Layout(NamedTuple):
    font: Font
    widths: list[float]
    lines: int


def width(text: str) -> float:
    return _KERNING * sum(_GLYPHS.get(glyph, _WIDEST_GLYPH) for glyph in text)


def pieces(text: str) -> list[str]:
    """The parts between which a line may break: words, and parts of a path or a long name."""
    return re.findall(f"{_SHORT_WORD}|{_PART_OF_A_WORD}", text)


def fit(columns: Sequence[Sequence[str]]) -> Layout:
    """Each column starts with its heading. Headings wrap first, and then the widest cells."""
    narrow = [
        max((width(piece.rstrip()) for text in set(texts) for piece in pieces(text)), default=0)
        for texts in columns
    ]
    whole = [max(map(width, set(texts))) for texts in columns]
    body = [max([low, *map(width, set(t[1:]))]) for low, t in zip(narrow, columns, strict=True)]
    for font in _FONTS:
        room = (_LINE_POINTS - 2 * font.padding * (len(columns) - 1)) / font.em_points
        if sum(narrow) <= room:
            break
    widths = _widened(_widened(narrow, body, room), whole, room)
    rows = zip(*columns, strict=True)
    return Layout(font, widths, sum(max(map(_lines, row, widths)) for row in rows))


def _widened(widths: list[float], wishes: list[float], room: float) -> list[float]:
    """Share out what is left of `room` equally, giving no column more than it wishes."""
    grown, spare = list(widths), max(room - sum(widths), 0)
    order = sorted(range(len(widths)), key=lambda at: wishes[at] - widths[at])
    for served, at in enumerate(order):
        grown[at] = min(wishes[at], widths[at] + spare / (len(order) - served))
        spare -= grown[at] - widths[at]
    return grown


def _lines(text: str, ems: float) -> int:
    lines, used = 1, 0.0
    for piece in pieces(text) if width(text) > ems else ():
        if used and used + width(piece.rstrip()) > ems:
            lines, used = lines + 1, 0.0
        used += width(piece)
    return lines
