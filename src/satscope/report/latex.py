"""A listing as LaTeX that pdflatex compiles with only `booktabs` and `longtable`."""

import re
import unicodedata
from functools import cache

from satscope.report.blocks import Column, Listing
from satscope.report.typesetting import fit, pieces, width

_LINES_ON_A_PAGE = 45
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
    "χ": r"$\chi$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "“": "``",
    "”": "''",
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
    texts = [[_spelt(text) for text in (c.heading, *_cells(c, listing))] for c in columns]
    layout = fit(texts)
    long = layout.lines > _LINES_ON_A_PAGE
    environment = "longtable" if long else "tabular"
    alignment = "".join("r" if column.number else "l" for column in columns)
    cells = (
        [_cell(text, ems, column, heading=at == 0) for at, text in enumerate(of_column)]
        for column, of_column, ems in zip(columns, texts, layout.widths, strict=True)
    )
    headings, *body = (" & ".join(row) + r" \\" for row in zip(*cells, strict=True))
    lines = [
        f"% {escape(listing.title)}. {escape(listing.caption)}",
        rf"% Needs \usepackage{{booktabs{',longtable' if long else ''}}}",
        rf"\begingroup\{layout.font.size}\setlength{{\tabcolsep}}{{{layout.font.padding}pt}}%",
        rf"\begin{{{environment}}}{{@{{}}{alignment}@{{}}}}",
        r"\toprule",
        headings,
        r"\midrule" + (r"\endhead" if long else ""),
        *body,
        r"\bottomrule",
        rf"\end{{{environment}}}%",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


def _cells(column: Column, listing: Listing) -> list[str]:
    texts = column.cells(listing.rows)
    return [(text.replace("-", "−") if column.number else text) or "–" for text in texts]


def _spelt(text: str) -> str:
    """`text` as it will be printed."""
    pairs = ((each, _character(each)) for each in unicodedata.normalize("NFC", text))
    return "".join(code if code.startswith(("(U+", " ")) else each for each, code in pairs)


def _cell(text: str, ems: float, column: Column, heading: bool) -> str:
    if width(text) <= ems:
        return "--" if text == "–" else escape(text)
    broken = "".join(
        escape(piece) + ("" if piece.endswith(" ") else r"\allowbreak{}") for piece in pieces(text)
    ).removesuffix(r"\allowbreak{}")
    ragged = r"\raggedleft" if column.number else r"\raggedright"
    return rf"\parbox[{'b' if heading else 't'}]{{{ems:.2f}em}}{{{ragged}\strut {broken}\strut}}"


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
