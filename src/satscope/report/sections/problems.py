"""The instances that were refused, ran out of time or memory, or failed."""

from satscope.report.blocks import Column, Finding, Listing, Section
from satscope.report.run import Run
from satscope.report.wording import count, listed

_TITLE = "Refused and failed"
_MEANINGS = {
    "refused": "refused as unreadable",
    "timeout": "out of time",
    "memout": "out of memory",
    "crash": "crashed",
    "failed": "failed through a fault of the machine (the next run tries again)",
}


def section(run: Run) -> Section:
    features = run.rows("features")
    rows = features.loc[features["status"] != "ok", ["instance", "family", "status", "message"]]
    if rows.empty:
        return Section(_TITLE)
    statuses = rows["status"].value_counts().items()
    finding = Finding(
        f"Results are missing for {len(rows):,} of {count(len(features), 'instance')}.",
        listed(f"{number:,} {_MEANINGS.get(str(status), status)}" for status, number in statuses)
        + ".",
        "caveat",
    )
    listing = Listing(
        "problems",
        "Instances with missing results",
        "An instance that was read keeps the features that finished.",
        [Column("instance", "Instance"), Column("status", "Status"), Column("message", "Cause")],
        rows,
    )
    return Section(_TITLE, [finding], [listing])
