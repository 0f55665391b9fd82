"""The top of a page: its warnings, a paper's claims beside the findings, and the other findings."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from satscope.report.blocks import Column, Finding, Listing, Section
from satscope.report.claims import Claim

_WARNINGS = ("alarm", "caveat")
_UNTESTED = "Not tested in this run."
_COLUMNS = (Column("claim", "The paper"), Column("found", "This run"), Column("verdict", "Verdict"))


@dataclass(frozen=True)
class Summary:
    """Each finding is in one of the three, beside the section that it comes from."""

    warnings: list[tuple[Finding, Section]]
    answers: list[tuple[Finding, Section]]
    others: list[tuple[list[Finding], Section]]

    def listings(self) -> list[Listing]:
        """The table of claims, if the page has one."""
        rows = [
            (finding.claim.value, finding.headline, finding.kind, finding.detail)
            for finding, _ in self.answers
            if finding.claim
        ]
        table = pd.DataFrame(rows, columns=["claim", "found", "verdict", "detail"])
        caption = "Open a line for its evidence."
        return [Listing("claims", "The paper’s claims", caption, _COLUMNS, table)] if rows else []


def summarise(sections: Sequence[Section], claims: Sequence[Claim]) -> Summary:
    """A claim that no finding answers is not tested."""
    pairs = [(finding, section) for section in sections for finding in section.findings]
    answers = {finding.claim: (finding, section) for finding, section in pairs}
    untested = {claim: Finding(_UNTESTED, "", "not tested", claim) for claim in claims}
    others = [
        (
            [f for f in section.findings if f.claim not in claims and f.kind not in _WARNINGS],
            section,
        )
        for section in sections
    ]
    return Summary(
        [pair for kind in _WARNINGS for pair in pairs if pair[0].kind == kind],
        [answers.get(claim, (untested[claim], Section(""))) for claim in claims],
        [(findings, section) for findings, section in others if findings],
    )
