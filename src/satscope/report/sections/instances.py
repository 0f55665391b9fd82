"""A row an instance."""

from satscope.report.blocks import Column, Listing, Section
from satscope.report.run import Run
from satscope.report.wording import FEATURE_COLUMNS
from satscope.tables.schema import SCHEMAS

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
    shown = [column for column in _COLUMNS if column.key in rows]
    blocks = [
        Listing(
            "instances",
            "Every instance",
            "Click a heading to sort. A dash is a value that is undefined or was not computed. "
            "The CSV file also has the paths and hashes; features.parquet has every feature, "
            "detail and cost.",
            shown,
            rows[list(dict.fromkeys([*SCHEMAS["features"], *(column.key for column in shown)]))],
        )
    ]
    noted = rows.loc[(rows["status"] == "ok") & rows["message"].notna(), ["instance", "message"]]
    if len(noted):
        columns = [Column("instance", "Instance"), Column("message", "Note")]
        caption = "These files depart from strict DIMACS, and were read all the same."
        blocks.append(Listing("notes", "The reader’s notes", caption, columns, noted))
    return Section("Instances", blocks=blocks)
