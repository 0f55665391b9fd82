"""A listing as LaTeX that pdflatex compiles with only `booktabs` and `longtable`."""

import re
import unicodedata
from functools import cache

from satscope.report.blocks import Column, Listing

_ROWS_ON_A_PAGE = 40
_CHARACTERS_ON_A_LINE = 82
_LONGEST_UNWRAPPED = 20
_SPECIAL = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    # After the end of a row, these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
    "α": r"$\alpha$",
    "×": r"$\times$",
    "−": "$-$",
    "–": r"\textendash{}",
    "’": "'",
    "²": "$^2$",
    "ß": r"\ss{}",
    "æ": r"\ae{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def escape(text: str) -> str:
    """`text` as itself. A character that pdflatex has no glyph for is spelt like `(U+4E2D)`."""
    escaped = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub("-(?=-)", "-{}", escaped)


def to_latex(listing: Listing) -> str:
    """A bare `tabular` to put in a float of one's own, or a `longtable` if it needs pages."""
    columns = [column for column in listing.columns if column.in_latex]
    long = len(listing.rows) > _ROWS_ON_A_PAGE
    environment = "longtable" if long else "tabular"
    alignment = "".join("r" if column.number else "l" for column in columns)
    cells = [column.cells(listing.rows) for column in columns]
    lengths = [
        max(map(len, [column.heading, *texts]))
        for column, texts in zip(columns, cells, strict=True)
    ]
    crowded = sum(2 + length for length in lengths) > _CHARACTERS_ON_A_LINE
    wide = [crowded and length > _LONGEST_UNWRAPPED for length in lengths]
    taken = sum(2 + length * (not wraps) for length, wraps in zip(lengths, wide, strict=True))
    width = max(0.2, (1 - taken / _CHARACTERS_ON_A_LINE) / max(sum(wide), 1))
    body = [
        [_wrapped(text, width) if wraps else _cell(text, column) for text in texts]
        for column, texts, wraps in zip(columns, cells, wide, strict=True)
    ]
    lines = [
        f"% {escape(listing.title)}. {escape(listing.caption)}",
        rf"% Needs \usepackage{{booktabs{',longtable' if long else ''}}}",
        r"\begingroup\footnotesize\setlength{\tabcolsep}{3pt}%",
        rf"\begin{{{environment}}}{{{alignment}}}",
        r"\toprule",
        " & ".join(escape(column.heading) for column in columns) + r" \\",
        r"\midrule" + (r"\endhead" if long else ""),
        *(" & ".join(row) + r" \\" for row in zip(*body, strict=True)),
        r"\bottomrule",
        rf"\end{{{environment}}}%",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _cell(text: str, column: Column) -> str:
    return escape(text.replace("-", "−") if column.number else text) if text else "--"


def _wrapped(text: str, width: float) -> str:
    """A paragraph that may break inside a path or a long name."""
    pieces = re.findall(r"[^/_.]{0,15}[/_.]|[^/_.]{1,16}", text)
    broken = r"\allowbreak{}".join(map(escape, pieces))
    return rf"\parbox[t]{{{width:.2f}\linewidth}}{{\raggedright\strut {broken}\strut}}"


@cache
def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if character.isspace():
        return " "
    if character.isascii() and character.isprintable():
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"(U+{ord(character):04X})"
