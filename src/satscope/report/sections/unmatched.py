"""What the user's tables, of runtimes or of features, and the instances do not have in common."""

import pandas as pd

from satscope.report.blocks import Column, Finding, Listing
from satscope.report.run import Run
from satscope.report.wording import count, listed, set_label

_KINDS = {"instance": "instance", "row": "entry", "column": "column"}
_FATES = {
    "instance": "without complete runtimes",
    "row": "of the file without an instance",
    "column": "not read as a solver",
}
_FEATURE_FATES = _FATES | {"instance": "without a row", "column": "not read as a feature"}
_COLUMNS = (
    Column("kind", "What"),
    Column("name", "Name"),
    Column("line", "Line", "d"),
    Column("reason", "Reason"),
)


def _tally(rows: pd.DataFrame, fates: dict[str, str]) -> str:
    sizes = rows["kind"].value_counts()
    return listed(f"{count(sizes[k], _KINDS[k])} {fates[k]}" for k in _KINDS if k in sizes) + "."


def unmatched_feature_parts(run: Run) -> tuple[list[Finding], list[Listing]]:
    if not run.has("unmatched_features") or (rows := run.rows("unmatched_features")).empty:
        return [], []
    findings = []
    for name, strays in rows.groupby("feature_set", sort=False):
        lacking = (strays["kind"] == "instance").any()
        detail = _tally(strays, _FEATURE_FATES)
        if lacking:
            detail += (
                " Those instances are scored with null features, which can hurt the set or, if "
                "whole families are missing, give them away."
            )
        headline = f"Not everything in {set_label(str(name))} and the instances matches up."
        findings.append(Finding(headline, detail, "caveat" if lacking else "result"))
    title, caption = "What did not match in your tables of features", "By set and kind."
    columns = [Column("feature_set", "Set"), *_COLUMNS]
    return findings, [Listing("unmatched-features", title, caption, columns, rows)]


def unmatched_parts(run: Run) -> tuple[list[Finding], list[Listing]]:
    if not run.has("unmatched") or (rows := run.rows("unmatched")).empty:
        return [], []
    finding = Finding(
        "Not everything in the published runtimes and the instances matches up.",
        _tally(rows, _FATES),
        "caveat" if (rows["kind"] == "instance").any() else "result",
    )
    kind, *_, reason = _COLUMNS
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
            _COLUMNS,
            rows,
        ),
    ]
