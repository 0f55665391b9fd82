"""Short rules over the structure features, with their held-out accuracy."""

from collections.abc import Iterator

import pandas as pd

from satscope.report.blocks import Block, Column, Finding, Listing, Paragraph, Section
from satscope.report.run import Run
from satscope.report.wording import SYMBOLS, count, interval_text, listed

_METHOD = (
    "Each rule is learnt from all the formulas. Its accuracy held out, precision and recall are "
    "those of rules learnt in the same way, thresholds included, on the other folds; copies of a "
    "formula count once. The baseline always gives the commoner answer, and a rule beats it if "
    "the paired 95% interval of its gain is above 0. It is marked optimal only if that was proved "
    "within the budget. “false” and “true” mean that no condition was found to be worth its "
    "place."
)
_COLUMNS = (
    Column("rule", "Rule"),
    Column("cases", "Cases", ",d"),
    Column("accuracy", "Held out", ".1%"),
    Column("interval", "95% interval", "s"),
    Column("baseline", "Baseline", ".1%"),
    Column("beats", "Beats it"),
    Column("precision", "Precision", ".0%", in_latex=False),
    Column("recall", "Recall", ".0%", in_latex=False),
    Column("proved", "Optimal", in_latex=False),
)
_REASONS = {
    "min_cases": "for too few formulas with one of the two answers (rules.min_cases)",
    "max_questions": "beyond the limit rules.max_questions",
}


def section(run: Run) -> Section:
    rules = _readable(run.rows("rules"))
    findings: list[Finding] = []
    blocks: list[Block] = [Paragraph(_METHOD)]
    of_family = rules["question"] == "family"
    for rows, name, heading, caption in (
        (rules[of_family], "family", "Family", "the family’s formulas"),
        (
            rules[~of_family],
            "solver",
            "Outcome",
            "the formulas with that outcome; ties of all the solvers in question are left out",
        ),
    ):
        if len(rows):
            findings.append(_finding(rows, name))
            columns = [Column("label", heading), *_COLUMNS]
            title = f"A rule for each {name}"
            blocks.append(Listing(f"rules-{name}", title, f"Cases are {caption}.", columns, rows))
    if rules.empty:
        blocks = [
            Paragraph(
                "No rule is learnt. That takes the structure features, and two families or two "
                "solvers that each have a few formulas of their own."
            )
        ]
    return Section("Rules", findings, [*blocks, *_skipped(run.rows("rules_skipped"))])


def _readable(rules: pd.DataFrame) -> pd.DataFrame:
    names = {rf"\b{name}\b": symbol for name, symbol in SYMBOLS.items()}
    answers = {True: "yes", False: "no"}
    return rules.assign(
        label=[_label(row) for _, row in rules.iterrows()],
        rule=rules["formula"].replace(names, regex=True),
        interval=[interval_text(row, "accuracy", ".1%") for _, row in rules.iterrows()],
        beats=(rules["gain_low"] > 0).map(answers),
        proved=rules["optimal"].map(answers),
    ).sort_values("gain_low", ascending=False, kind="stable")


def _label(row: pd.Series) -> str:
    endings = {"family": "", "fastest": " is the fastest", "duel": f" beats {row['rival']}"}
    return f"{row['subject']}{endings[row['question']]}"


def _finding(rows: pd.DataFrame, name: str) -> Finding:
    """`rows` has the clearest gain first."""
    clear, best = (rows["gain_low"] > 0).sum(), rows.iloc[0]
    about = count(len(rows), "family" if name == "family" else "question")
    about += "" if name == "family" else " on which solver wins"
    if not clear:
        return Finding(
            f"No short rule clearly beats the commoner answer, for {about}.",
            "Every 95% interval of the held-out gain reaches down to 0 or below.",
        )
    return Finding(
        f"A short rule beats the commoner answer for {clear:,} of {about}.",
        f"The clearest is for “{best['label']}”: {best['rule']}. Held out, such rules are right "
        f"for {best['accuracy']:.1%} of {count(best['formulas'], 'formula')} (95% interval "
        f"{best['interval']}), against {best['baseline']:.1%}. The intervals do not allow for "
        "asking many questions, or for picking the clearest.",
    )


def _skipped(skipped: pd.DataFrame) -> Iterator[Paragraph]:
    for reason, rows in skipped.groupby("reason"):
        labels = (_label(row) for _, row in rows.iterrows())
        yield Paragraph(f"Not asked, {_REASONS[str(reason)]}: {listed(labels)}.")
