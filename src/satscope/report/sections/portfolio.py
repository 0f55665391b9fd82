"""The simulated portfolio beside the solvers, the single best and the virtual best."""

from collections.abc import Iterator

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Block, Column, Figure, Finding, Listing, Paragraph, Section
from satscope.report.claims import Claim, nearly_as_many
from satscope.report.run import Run
from satscope.report.sections.set_selection import selection_parts
from satscope.report.sections.unmatched import unmatched_parts
from satscope.report.wording import count, interval_text, set_label

_TITLE = "Portfolio"
_KINDS = {
    "selector": "portfolio",
    "virtual best": "virtual best",
    "single best": "single best",
    "fold best": "single best",
    "solver": "solver",
}
_CHARTED_SOLVERS = 40
_METHOD = Paragraph(
    "The portfolio predicts each solver’s time as a mean over the training formulas, the nearer in "
    "features the heavier, and runs the solver predicted fastest. It never trains on the formula "
    "that it is tested on; with the family held out, it has seen none of its relatives either. The "
    "single best is the solver with the lowest PAR-10 on all the data, so it has hindsight; the "
    "one chosen per fold has none. The virtual best runs the fastest solver on each formula. PAR-k "
    "is the mean time, with an unsolved formula counted as k times the cutoff."
)
_COLUMNS = (
    Column("rank", "Rank", "d"),
    Column("label", "Entrant"),
    Column("solved", "Solved", ",d"),
    Column("solved_interval", "95% interval", "s", in_latex=False),
    Column("par2", "PAR-2 (s)", ",.2f"),
    Column("par10", "PAR-10 (s)", ",.2f"),
    Column("par10_interval", "95% interval", "s", in_latex=False),
    Column("gap_closed", "Gap closed", "z.0%"),
    Column("gap_interval", "95% interval", "s"),
)


def section(run: Run) -> Section:
    scores, notes = run.rows("portfolio"), run.rows("portfolio_notes")
    findings, unmatched = unmatched_parts(run)
    blocks: list[Block] = [Paragraph(message) for message in notes["message"]]
    if caveats := " ".join(notes.loc[notes["kind"] == "caveat", "message"]):
        findings.append(Finding("The portfolio’s data are incomplete.", caveats, "caveat"))
    if obstacles := " ".join(notes.loc[notes["kind"] == "obstacle", "message"]):
        findings.append(Finding("A portfolio cannot be judged on these runs.", obstacles))
    if len(scores):
        scores = _described(scores)
        ranking = scores[(scores["role"] != "solver") | ~scores["solver"].isin(_best(scores))]
        if not obstacles:
            compared, comparison = selection_parts(scores, run.rows("portfolio_comparisons"))
            findings += [*_findings(scores), *compared]
            blocks = [_METHOD, *_folds(scores), *blocks, _figure(ranking), *comparison]
        blocks.append(_ranking(ranking))
    return Section(_TITLE, findings, [*blocks, *unmatched])


def _best(scores: pd.DataFrame) -> "pd.Series[str]":
    return scores.loc[scores["role"] == "single best", "solver"]


def _described(scores: pd.DataFrame) -> pd.DataFrame:
    several = scores.loc[scores["role"] == "selector", "feature_set"].nunique() > 1
    rows = [row for _, row in scores.iterrows()]
    return scores.assign(
        label=[_label(row, several) for row in rows],
        solved_interval=[interval_text(row, "solved", ",d") for row in rows],
        par10_interval=[interval_text(row, "par10", ",.2f") for row in rows],
        gap_interval=[interval_text(row, "gap_closed", "z.0%") for row in rows],
    )


def _label(row: pd.Series, several_sets: bool) -> str:
    if row["role"] == "selector":
        features = f" on {set_label(row['feature_set'])}" * several_sets
        cost = "with" if row["feature_cost"] else "without"
        return f"portfolio{features}, {row['validation']}, {cost} feature cost"
    if row["role"] == "fold best":
        return f"{row['selector']}, {row['validation']}"
    return f"{row['solver']} (single best)" if row["role"] == "single best" else row["selector"]


def _folds(scores: pd.DataFrame) -> Iterator[Paragraph]:
    for validation in scores["validation"].unique():
        if "-fold" in validation:
            yield Paragraph(
                f"Leaving one out gave way to {validation} validation, since there are more to "
                "leave out than “portfolio.leave_one_out_limit”."
            )


def _findings(scores: pd.DataFrame) -> Iterator[Finding]:
    """Of the first feature set, which is the five if the run has them."""
    best, virtual = (scores[scores["role"] == r].iloc[0] for r in ("single best", "virtual best"))
    solvers = count(int((scores["role"] == "solver").sum()), "solver")
    selectors = scores[scores["role"] == "selector"]
    selectors = selectors[selectors["feature_set"].isin(selectors["feature_set"][:1])]
    for (feature_set, held_out), pair in selectors.groupby(["feature_set", "held_out"], sort=False):
        free, paid = (row for _, row in pair.sort_values("feature_cost").iterrows())
        ahead, behind = paid["gain_low"] > 0, paid["gain_high"] < 0
        verdict = "beats" if ahead else "is worse than" if behind else "is no better than"
        hedge = "" if ahead or behind else ", as far as these data show"
        where = "On a family that it has not seen, the" if held_out == "family" else "The"
        detail = (
            f"Validation: {paid['validation']}. Paying for its features, it solves "
            f"{paid['solved']:,} of {count(paid['formulas'], 'formula')} and closes "
            f"{paid['gap_closed']:z.0%} of the PAR-10 gap (95% interval {paid['gap_interval']}); "
            f"with free features, {free['solved']:,} and {free['gap_closed']:z.0%}. By PAR-2 it "
            f"would take place {paid['rank']} against the {solvers}."
        )
        differs, tested = False, held_out == "formula" and feature_set == "structure"
        if held_out == "formula":
            detail += (
                f" The single best, {best['solver']}, solves {best['solved']:,} and the virtual "
                f"best {virtual['solved']:,}."
            )
            differs = tested and not nearly_as_many(free["solved"], best["solved"])
            if differs:
                detail += " The paper’s portfolio came closer to the winner: 71 solved against 72."
        yield Finding(
            f"{where} portfolio on {set_label(str(feature_set))} {verdict} the "
            f"single best solver{hedge}.",
            detail,
            "differs"
            if differs
            else ("inconclusive" if behind else "agrees")
            if tested
            else "result",
            Claim.PORTFOLIO if tested else None,
        )


def _ranking(scores: pd.DataFrame) -> Listing:
    first = scores.iloc[0]
    caption = (
        f"Over {count(first['formulas'], 'distinct formula')} at a cutoff of {first['cutoff']:g} "
        "s. The rank is the place by PAR-2 among the real solvers, had that entrant alone joined "
        "them. The gap runs from the single best’s PAR-10 (0%) to the virtual best’s (100%). "
        "Intervals are from a paired bootstrap over the formulas."
    )
    rows = scores.sort_values("par2", kind="stable")
    return Listing("portfolio", "The ranking with the portfolio", caption, _COLUMNS, rows)


def _figure(scores: pd.DataFrame) -> Figure:
    rows = scores.sort_values("par10", kind="stable")
    surplus = rows.index[rows["role"] == "solver"][_CHARTED_SOLVERS:]
    rows = rows.drop(surplus)
    rows = rows.assign(key=rows["label"].map(charts.keys(rows["label"])))
    rows["kind"] = rows["role"].map(_KINDS)
    kinds = list(dict.fromkeys(_KINDS.values()))
    base = alt.Chart(charts.ROWS, width=460, height=alt.Step(16)).encode(
        alt.Y("key:N", title=None).axis(
            labelExpr=charts.NAME_OF_KEY, labelLimit=460, grid=True, ticks=False
        ),
        tooltip=["label:N", "solved:Q", alt.Tooltip("par10:Q", format=",.2f"), "gap_interval:N"],
    )
    points = base.mark_point(filled=True, size=60, opacity=1).encode(
        alt.X("gain:Q", title="PAR-10 saved against the single best (s); further right is better"),
        alt.Color("kind:N", title=None).scale(
            domain=kinds,
            range=[charts.COLOURS[1], charts.COLOURS[2], charts.COLOURS[0], charts.DARK_GREY],
        ),
        alt.Shape("kind:N", title=None).scale(
            domain=kinds, range=["square", "triangle-up", "diamond", "circle"]
        ),
    )
    bars = base.mark_rule(color=charts.GREY, strokeWidth=2).encode(x="gain_low:Q", x2="gain_high:Q")
    zero = alt.Chart(charts.ROWS).mark_rule(strokeDash=[3, 3]).encode(x=alt.datum(0))
    caption = "With paired 95% intervals: one that crosses zero shows no clear difference."
    if len(surplus):
        caption += f" Not drawn: the slowest {count(len(surplus), 'solver')}."
    chart = bars + zero.transform_sample(1) + points
    return Figure("portfolio-gain", "Every entrant against the single best", caption, chart, rows)
