"""What learnt clauses do to the structure, beside as many random ones."""

from dataclasses import asdict

import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Block, Column, Finding, Listing, Paragraph, Section
from satscope.report.run import Run
from satscope.report.sections.evolution_changes import (
    change,
    cohort_of,
    compare,
    from_the_start,
    values_of,
)
from satscope.report.sections.evolution_charts import by_family, overall
from satscope.report.wording import count, listed
from satscope.tables.schema import NO_FAMILY

_TITLE = "Evolution"
_FEATURES = ("dim_vig", "dim_cvig", "modularity", "alpha")
_FAULTS = ("timeout", "memout", "crash", "failed")
_CLAUSES = {"alive": "that it holds at that moment", "all": "that it has learnt so far"}
_CHECKPOINT = Column("checkpoint", "Conflicts", ",d")
_CHANGES = (
    Column("feature", "Feature"),
    _CHECKPOINT,
    Column("instances", "Instances", ",d"),
    Column("learnt", "Learnt", "+z.3f"),
    Column("random", "Random", "+z.3f"),
    Column("below", "Learnt lower", ",d"),
    Column("above", "Learnt higher", ",d"),
    Column("p_paired", "p", ".2g"),
)


def section(run: Run) -> Section:
    table = run.table("evolution")
    rows = table.rows
    if rows.empty:
        return Section(_TITLE)
    families = charts.labelled(run.rows("features")).set_index("instance")["family"]
    values = {feature: values_of(rows, feature) for feature in _FEATURES}
    cohorts = {feature: cohort_of(each) for feature, each in values.items()}
    cohorts = {feature: cohort for feature, cohort in cohorts.items() if len(cohort)}
    blocks: list[Block] = [_method(table.settings["evolution"]["clauses"])]
    findings = [Finding("No instance has values at two checkpoints.", "See how far they got.")]
    if cohorts:
        blocks.append(overall(cohorts))
        changes = [
            change(feature, pair) for feature in cohorts for pair in from_the_start(values[feature])
        ]
        caption = (
            "The median change since the first checkpoint, and a sign test of learnt against "
            "random on the same instance. Each row has the instances with values at both ends, so "
            "rows differ in population."
        )
        title = "Learnt against random clauses"
        blocks.append(
            Listing("evolution", title, caption, _CHANGES, pd.DataFrame(map(asdict, changes)))
        )
        for feature in cohorts:
            groups = values[feature].groupby(
                families.reindex(values[feature].index).fillna(NO_FAMILY)
            )
            blocks.append(by_family(feature, {str(name): cohort_of(each) for name, each in groups}))
        findings = compare(cohorts)
    reach = _reach(rows)
    blocks.append(reach)
    findings += _left_out(reach.rows)
    faults = rows[rows["status"].isin(_FAULTS)].sort_values(["instance", "checkpoint"])
    if len(faults):
        faults = faults.drop_duplicates("instance")
        headline = f"The evolution of {count(len(faults), 'instance')} is incomplete."
        causes = listed(f"{n:,} {status}" for status, n in faults["status"].value_counts().items())
        findings.append(Finding(headline, f"First causes: {causes}.", "caveat"))
        columns = [Column("instance", "Instance"), _CHECKPOINT, Column("status", "Status")]
        columns.append(Column("message", "Cause"))
        caption = "The first checkpoint of each instance that could not be measured."
        blocks.append(Listing("evolution-problems", "Incomplete", caption, columns, faults))
    return Section(_TITLE, findings, blocks)


def _method(clauses: str) -> Paragraph:
    return Paragraph(
        f"A CDCL solver is stopped after a number of conflicts, the clauses {_CLAUSES[clauses]} "
        "are added to the formula, and the units are propagated. The control adds random clauses "
        "of the same number and lengths, and fixes the same units. A curve is the median over one "
        "fixed set of n instances, which have values at all of its checkpoints. It goes as far as "
        "keeps at least half of the instances that have a second checkpoint, so it leaves out "
        "those that are solved soonest."
    )


def _reach(rows: pd.DataFrame) -> Listing:
    learnt = rows[rows["added"] == "learnt"]
    measured = learnt[learnt["status"] == "ok"]
    endings = learnt.assign(
        measured=learnt["status"] == "ok",
        solved=learnt["status"] == "solved",
        incomplete=learnt["status"].isin(_FAULTS),
    )
    counts = endings.groupby("checkpoint")[["measured", "solved", "incomplete"]].sum()
    added = measured.groupby("checkpoint").agg(
        fixed_variables=("fixed_variables", "median"),
        added_clauses=("added_clauses", "median"),
        added_mean_length=("added_mean_length", "median"),
        mean_long_share=("added_long_share", "mean"),
        largest_long_share=("added_long_share", "max"),
    )
    columns = [
        _CHECKPOINT,
        *(Column(key, key.capitalize(), ",d") for key in counts.columns),
        Column("fixed_variables", "Fixed", ",.0f"),
        Column("added_clauses", "Added", ",.0f"),
        Column("added_mean_length", "Length", ",.1f"),
        Column("mean_long_share", "Left out", ".1%"),
        Column("largest_long_share", "At worst", ".1%"),
    ]
    caption = (
        "The instances measured, solved before the checkpoint, or cut short. Over those measured "
        "in each row: the medians of the fixed variables, the added clauses and their mean length; "
        "and the mean and largest share of added clauses too long for the graphs."
    )
    title = "How many instances reach each checkpoint"
    return Listing("evolution-reach", title, caption, columns, counts.join(added).reset_index())


def _left_out(reach: pd.DataFrame) -> list[Finding]:
    later = reach[reach["checkpoint"] > 0].dropna(subset="mean_long_share")
    if later.empty:
        return []
    if not later["largest_long_share"].any():
        return [Finding("The clause-length cap leaves no learnt clause out of the graphs.")]
    worst = later.nlargest(1, "mean_long_share").to_dict("records")[0]
    return [
        Finding(
            f"The clause-length cap leaves out up to {worst['mean_long_share']:.1%} of the learnt "
            "clauses, on average.",
            f"That is at {worst['checkpoint']:,} conflicts, where one instance loses "
            f"{worst['largest_long_share']:.1%}. A clause longer than "
            "“structure.max_clause_length” adds no edges, whether learnt or random.",
        )
    ]
