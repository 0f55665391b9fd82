"""What a file of published runtimes and the instances do not have in common."""

from satscope.report.blocks import Column, Finding, Listing
from satscope.report.run import Run
from satscope.report.wording import count, listed

_KINDS = {"instance": "instance", "row": "entry", "column": "column"}
_FATES = {
    "instance": "without complete runtimes",
    "row": "of the file without an instance",
    "column": "not read as a solver",
}


def unmatched_parts(run: Run) -> tuple[list[Finding], list[Listing]]:
    if not run.has("unmatched") or (rows := run.rows("unmatched")).empty:
        return [], []
    sizes = rows["kind"].value_counts()
    finding = Finding(
        "Not everything in the published runtimes and the instances matches up.",
        listed(f"{count(sizes[k], _KINDS[k])} {_FATES[k]}" for k in _KINDS if k in sizes) + ".",
        "caveat" if "instance" in sizes else "result",
    )
    kind, reason = Column("kind", "What"), Column("reason", "Reason")
    return [finding], [
        Listing(
            "unmatched-summary",
            "Published runtimes that did not match, by reason",
            "Rows of the file that name the same formula count once.",
            [kind, reason, Column("number", "Number", ",d")],
            rows.groupby(["kind", "reason"]).size().reset_index(name="number"),
        ),
        Listing(
            "unmatched",
            "Each unmatched column, instance and row",
            "The line is the first in the file with that name.",
            [kind, Column("name", "Name"), Column("line", "Line", "d"), reason],
            rows,
        ),
    ]
