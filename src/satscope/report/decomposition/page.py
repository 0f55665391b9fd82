"""The page's sections, and the account of the instances that it leaves out."""

from pathlib import Path

from satscope.report.blocks import Column, Finding, Listing, Section
from satscope.report.decomposition import distribution, radii, rivals
from satscope.report.page import publish
from satscope.report.run import Run
from satscope.report.wording import count

_SECTIONS = (rivals.alone, rivals.with_cdcl, radii.section, distribution.section)
_LEAD = (
    "The method of “Density Based Clustering for Satisfiability Solving”: take the most frequent "
    "variable, solve its cluster, propagate, and repeat. This loop can leave clauses false, and "
    "its assignment is then no model. Intervals are 95% and take the formulas as independent."
)


def write_page(tables: Path, page: Path, paper: Path) -> None:
    run = Run(tables)
    sections = [*(section(run) for section in _SECTIONS), _instances(run)]
    publish("Solving by decomposition", _LEAD, sections, page, paper)


def _instances(run: Run) -> Section:
    table = run.table("decomposition_instances")
    rows, loop = table.rows, run.rows("decomposition").query("method == 'decomposition'")
    findings = []
    if table.about["generated"]:
        detail = "Give a folder or a sheet as the setting “instances” to study your own."
        findings.append(Finding("These are generated demonstration instances.", detail, "caveat"))
    faulty = rows[rows["status"] != "ok"]
    if len(faulty):
        headline = f"Results are missing for {count(len(faulty), 'instance')}."
        findings.append(Finding(headline, "The table of problems says why.", "caveat"))
    if copies := int((rows["gbd_hash"].notna() & ~rows["counted"]).sum()):
        findings.append(Finding(f"Averages leave out {count(copies, 'copy')} of other formulas."))
    names = [Column("instance", "Instance"), Column("status", "Status")]
    columns = [
        *names,
        Column("variables", "Variables", ",d"),
        Column("clauses", "Clauses", ",d"),
        Column("kind", "Kind"),
        Column("satisfied_fraction", "Satisfied", ".3%"),
        Column("clusters", "Clusters", ",d"),
        Column("largest_cluster", "Largest", ",d"),
        Column("seconds", "CPU s", ".4f"),
    ]
    results = loop.merge(rows[["instance", "variables", "clauses", "kind"]]).drop(
        columns=["method", "steps"]
    )
    caption = "The loop alone. Its status is sat only where every clause holds."
    blocks = [Listing("decomposition-instances", "Each instance", caption, columns, results)]
    if len(faulty):
        columns = [*names, Column("message", "Message")]
        problems = faulty[[column.key for column in columns]]
        caption = "A comparison uses the formulas that have both of its results."
        blocks.append(Listing("decomposition-problems", "Problems", caption, columns, problems))
    return Section("Instances", findings, blocks)
