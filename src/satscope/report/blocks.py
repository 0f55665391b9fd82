"""What a section is made of. Every string is plain text; the renderers escape it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import altair as alt
import pandas as pd

from satscope.report.claims import Claim, Verdict


@dataclass(frozen=True)
class Finding:
    """A computed sentence for the top of the page, where alarms and then caveats come first.

    One that answers a `claim` has a verdict as its kind, and goes in the table of claims.
    """

    headline: str
    detail: str = ""
    kind: Literal["result", "alarm", "caveat"] | Verdict = "result"
    claim: Claim | None = None


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Figure:
    """`chart` draws on `charts.ROWS`, which stands for `rows`. `name` is unique in the paper."""

    name: str
    title: str
    caption: str
    chart: alt.TopLevelMixin
    rows: pd.DataFrame


@dataclass(frozen=True)
class Column:
    """`number` is a format such as `.1%`, or None for text. LaTeX has no room for some columns."""

    key: str
    heading: str
    number: str | None = None
    in_latex: bool = True

    def cells(self, rows: pd.DataFrame) -> list[str]:
        """The column as it is shown; a null is an empty string."""
        values = rows[self.key]
        pairs = zip(values.tolist(), values.isna().tolist(), strict=True)
        return ["" if null else format(value, self.number or "") for value, null in pairs]


@dataclass(frozen=True)
class Listing:
    """A table. The page and LaTeX show `columns`; the CSV holds all of `rows`, unrounded."""

    name: str
    title: str
    caption: str
    columns: Sequence[Column]
    rows: pd.DataFrame


Block = Paragraph | Figure | Listing


@dataclass(frozen=True)
class Section:
    title: str
    findings: Sequence[Finding] = ()
    blocks: Sequence[Block] = ()
