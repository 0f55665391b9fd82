"""A row an instance."""

from satscope.report.blocks import Column, Listing, Section
from satscope.report.run import Run
from satscope.report.wording import FEATURE_COLUMNS

_COLUMNS = (
    Column("instance", "Instance"),
    Column("family", "Family", in_latex=False),
    Column("status", "Status", in_latex=False),
    Column("variables", "Variables", ",d"),
    Column("clauses", "Clauses", ",d"),
    *FEATURE_COLUMNS,
    Column("self_similarity_vig", "VIG is", in_latex=False),
)


def section(run: Run) -> Section:
    rows = run.rows("features")
    blocks = [
        Listing(
            "instances",
            "Every instance",
            "Click a heading to sort. A dash is a value that is undefined or was not computed. "
            "The CSV file also has the hashes, the details of each fit and the costs.",
            [column for column in _COLUMNS if column.key in rows],
            rows,
        )
    ]
    noted = rows.loc[(rows["status"] == "ok") & rows["message"].notna(), ["instance", "message"]]
    if len(noted):
        columns = [Column("instance", "Instance"), Column("message", "Note")]
        caption = "These files depart from strict DIMACS, and were read all the same."
        blocks.append(Listing("notes", "The reader’s notes", caption, columns, noted))
    return Section("Instances", blocks=blocks)
