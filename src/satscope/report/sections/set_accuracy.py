"""The feature sets against each other and against their cost: a part of the classification."""

from collections.abc import Iterator

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Block, Column, Figure, Finding, Listing
from satscope.report.claims import SATZILLA_SETS, Claim, Verdict
from satscope.report.wording import CLASSIFIERS, capitalised, count, listed, set_label

# "As well as" allows the five this much less accuracy.
_MARGIN = 0.05
_PLOTTED = "extra-trees"
_COLUMNS = (
    Column("learner", "Classifier"),
    Column("feature_set", "Set"),
    Column("rival", "Against"),
    Column("points", "Gain (points)", "+.1f"),
    Column("interval", "95% interval", "s"),
)


def set_parts(scores: pd.DataFrame, pairs: pd.DataFrame) -> tuple[list[Finding], list[Block]]:
    """`scores` is the classification table with its words, and `pairs` the comparisons."""
    if pairs.empty:
        return [], []
    ends = zip(100 * pairs["gain_low"], 100 * pairs["gain_high"], strict=True)
    pairs = pairs.assign(
        learner=pairs["classifier"].replace(CLASSIFIERS),
        points=100 * pairs["gain"],
        interval=[f"{low:+.1f} to {high:+.1f}" for low, high in ends],
    )
    whole = scores[scores["role"] != "subset"]
    order = {name: at for at, name in enumerate(whole["feature_set"].unique())}
    listing = Listing(
        "classification-comparisons",
        "Each feature set against each other",
        "The set’s accuracy minus the other’s on the same formulas, in percentage points, with "
        "paired intervals that are not adjusted for the number of pairs.",
        _COLUMNS,
        pairs[pairs["feature_set"].map(order) > pairs["rival"].map(order)].sort_values(
            "classifier", kind="stable"
        ),
    )
    plotted = whole[whole["classifier"] == _PLOTTED]
    findings = [*_against_satzilla(whole, pairs), *_best(plotted, pairs)]
    return findings, [*_against_cost(plotted), listing]


def _against_satzilla(scores: pd.DataFrame, pairs: pd.DataFrame) -> Iterator[Finding]:
    five = pairs[pairs["feature_set"] == "structure"]
    rival = next((name for name in SATZILLA_SETS if (five["rival"] == name).any()), None)
    if rival is None:
        return
    gaps = five[five["rival"] == rival]
    first = gaps.iloc[0]
    models = scores[scores["classifier"] == first["classifier"]]
    ours, theirs = (models[models["feature_set"] == n].iloc[0] for n in ("structure", rival))
    holds = first["gain_low"] > -_MARGIN and (gaps["gain_high"] >= 0).all()
    verdict: Verdict = "agrees" if holds else "inconclusive"
    differences = "; ".join(
        f"{gap['learner']} {gap['points']:+.1f} ({gap['interval']})" for _, gap in gaps.iterrows()
    )
    yield Finding(
        f"The {ours['learner']} gets {ours['accuracy']:.1%} from the five and "
        f"{theirs['accuracy']:.1%} from {theirs['label']}.",
        f"That set has {count(theirs['features'], 'feature')} here, and no timings. The five’s "
        f"lead in percentage points, with its paired 95% interval: {differences}. The claim "
        f"fails if the first interval shows a loss. It holds if that rules out a loss of "
        f"{100 * _MARGIN:g} points and no other shows any.",
        "differs" if first["gain_high"] < 0 else verdict,
        Claim.CLASSIFIES_LIKE_SATZILLA,
    )


def _best(scores: pd.DataFrame, pairs: pd.DataFrame) -> Iterator[Finding]:
    ranked = scores[scores["role"] == "main"].sort_values(
        "accuracy", ascending=False, kind="stable"
    )
    if len(ranked) < 2:
        return
    best = ranked.iloc[0]
    leads = pairs[(pairs["classifier"] == _PLOTTED) & (pairs["feature_set"] == best["feature_set"])]
    clear = leads["gain_low"] > 0
    sentences = [
        f"{opening} {listed(map(set_label, rivals))}."
        for opening, rivals in (
            ("By paired intervals they are ahead of", leads["rival"][clear]),
            ("These data cannot tell them from", leads["rival"][~clear]),
        )
        if len(rivals)
    ]
    yield Finding(
        f"{capitalised(best['label'])} give the extra trees their best accuracy, "
        f"{best['accuracy']:.1%}.",
        " ".join([f"95% interval {best['interval']}, {best['validation']}.", *sentences]),
    )


def _against_cost(scores: pd.DataFrame) -> Iterator[Figure]:
    timed = scores["feature_seconds"] > 0
    if not timed.any():
        return
    rows = scores[timed]
    rows = rows.assign(key=rows["feature_set"].map(charts.keys(rows["feature_set"])))
    legend = alt.Legend(title=None, labelExpr=charts.NAME_OF_KEY)
    base = alt.Chart(charts.ROWS, width=620, height=320).encode(
        alt.X("feature_seconds:Q", title="mean CPU seconds a formula (log scale)").scale(
            type="log", padding=30, nice=False
        ),
        tooltip=[
            "label:N",
            "features:Q",
            alt.Tooltip("feature_seconds:Q", format=".3g"),
            "interval:N",
        ],
    )
    y = alt.Y("accuracy:Q", title="accuracy (% of formulas)").scale(zero=False).axis(format="%")
    points = base.mark_point(filled=True, size=80, opacity=1).encode(
        y,
        alt.Shape("key:N", legend=legend),
        alt.Color("key:N", legend=legend).scale(range=list(charts.COLOURS)),
    )
    bars = base.mark_rule(color=charts.GREY, strokeWidth=2).encode(
        y="accuracy_low:Q", y2="accuracy_high:Q"
    )
    caption = (
        f"Extra trees, {rows['validation'].iloc[0]}, with 95% intervals. The cost of satscope’s "
        "sets includes reading the file; that of your own is the sum of their timings."
    )
    if not timed.all():
        caption += f" Not drawn for want of timings: {listed(scores['feature_set'][~timed])}."
    yield Figure("accuracy-cost", "Accuracy against extraction cost", caption, bars + points, rows)
