"""What the run was given."""

from satscope.report.blocks import Finding, Section
from satscope.report.run import Run
from satscope.report.wording import count

_GENERATED = Finding(
    "These instances are generated, not real benchmarks.",
    "They are satscope’s demonstration set, so the findings show how the workflow works and say "
    "nothing about industrial formulas. Set “instances” to a folder or sheet of your own files.",
    "caveat",
)


def section(run: Run) -> Section:
    features = run.table("features")
    rows = features.rows
    read = rows.dropna(subset="gbd_hash")
    families = rows["family"].nunique()
    headline = count(len(rows), "instance")
    headline += f" in {count(families, 'family')}." if families else ", without family labels."
    sentences = ["None could be read."]
    if len(read):
        sizes = [
            f"{read[size].median():,.0f} {size} (range {read[size].min():,} to "
            f"{read[size].max():,})"
            for size in ("variables", "clauses")
        ]
        sentences = [f"The median size is {' and '.join(sizes)}."]
    if copies := int(read["gbd_hash"].duplicated().sum()):
        sentences.append(f"Copies of another instance’s clauses: {copies:,}.")
    if families and (unlabelled := int(rows["family"].isna().sum())):
        sentences.append(f"Without a family: {unlabelled:,}.")
    caveats = [_GENERATED] if features.about.get("generated") else []
    if unfinished := {s: n for s, n in (features.about.get("unfinished") or {}).items() if n}:
        lacking = ", ".join(
            f"{stage} lacks {count(n, 'instance')}" for stage, n in unfinished.items()
        )
        detail = f"So far {lacking}. Quick instances finish first, so what is here may be skewed."
        caveats.append(Finding("This run is not finished.", detail, "caveat"))
    return Section("Overview", [*caveats, Finding(headline, " ".join(sentences))])
