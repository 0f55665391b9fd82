"""How well the features tell the families apart."""

import math
from collections.abc import Iterator

import altair as alt
import pandas as pd

from satscope.report import charts
from satscope.report.blocks import Block, Column, Figure, Finding, Listing, Paragraph, Section
from satscope.report.claims import Claim, Verdict
from satscope.report.run import Run
from satscope.report.sections.confusion import confusion_blocks
from satscope.report.sections.importance import importance_parts
from satscope.report.sections.set_accuracy import set_parts
from satscope.report.sections.unmatched import unmatched_feature_parts
from satscope.report.wording import CLASSIFIERS, capitalised, count, listed, set_label

_TITLE = "Classification"
_ROLES = {"main": "whole feature set", "baseline": "baseline", "subset": "subset of the five"}
_METHOD = Paragraph(
    "scikit-learn’s entropy tree stands in for the paper’s C4.5. The classifiers name the "
    "family of formulas that they were not trained on, and copies of a formula count once. The "
    "forest’s out-of-bag vote uses only the trees that never saw the formula: leave-one-out at "
    "the price of one fit. The extra trees, which split at random thresholds, see the same folds "
    "for every set. The baselines see only the numbers of variables and clauses, or always "
    "name the largest family. Balanced accuracy is the mean recall of the families."
)
_MOST = 0.5
_FEATURES = Column("label", "Features")
_SCORES = (
    Column("accuracy", "Accuracy", ".1%"),
    Column("interval", "95% interval", "s"),
    Column("balanced_accuracy", "Balanced", ".1%"),
    Column("correct", "Correct", ",d", in_latex=False),
    Column("formulas", "Of", ",d", in_latex=False),
)


def section(run: Run) -> Section:
    scores, families = run.rows("classification"), run.rows("families")
    strays, unmatched = unmatched_feature_parts(run)
    if scores.empty:
        finding = Finding(
            "The families were not classified.", _obstacle(families), "not tested", Claim.CLASSIFIES
        )
        explained: list[Block] = [Paragraph(finding.detail), *_families(families), *unmatched]
        return Section(_TITLE, [finding, *strays], explained)
    scores = scores.assign(
        label=scores["feature_set"].map(set_label),
        learner=scores["classifier"].replace(CLASSIFIERS),
        interval=[
            f"{100 * low:.1f}–{high:.1%}"
            for low, high in zip(scores["accuracy_low"], scores["accuracy_high"], strict=True)
        ],
    )
    on_features = (" on " + scores["label"]).where(scores["features"] > 0, "")
    scores["model"] = scores["learner"] + on_features
    first = scores.iloc[0]
    whole = (scores["feature_set"] == "structure") & (scores["classifier"] == "tree")
    subsets = scores[whole | (scores["role"] == "subset")].sort_values(
        ["accuracy", "features"], ascending=[False, True]
    )
    compared, comparison = set_parts(scores, run.rows("comparisons"))
    leading, importance = importance_parts(run.rows("importance"))
    blocks: list[Block] = [
        _METHOD,
        Listing(
            "classification",
            "Accuracy beside the baselines",
            f"Over {count(first['formulas'], 'distinct formula')} in "
            f"{count(first['families'], 'family')}, with Wilson intervals.",
            [
                _FEATURES,
                Column("learner", "Classifier"),
                Column("validation", "Validation"),
                *_SCORES,
            ],
            scores[scores["role"] != "subset"],
        ),
        *comparison,
        *importance,
        _accuracy_figure(scores),
        *_subsets(subsets),
        *confusion_blocks(run.rows("confusion"), first),
        *_families(families),
        *unmatched,
    ]
    findings = [_accuracy(scores, families), _against_size(first), *_best_subset(subsets)]
    return Section(_TITLE, [*findings, *compared, *leading, *strays], blocks)


def _subsets(subsets: pd.DataFrame) -> Iterator[Listing]:
    if len(subsets):
        yield Listing(
            "classification-subsets",
            "The tree on every subset of the five features",
            f"The paper’s Table 1. Validation: {subsets['validation'].iloc[0]}. The ranking uses "
            "the test score, so the top rows are optimistic.",
            [_FEATURES, *_SCORES],
            subsets,
        )


def _obstacle(families: pd.DataFrame) -> str:
    if families.empty:
        return "No instance has a family. Put the files in a folder a family, or use a sheet."
    if not families[["formulas", "ambiguous"]].to_numpy().any():
        return "No instance that has a family could be read."
    if len(families) == 1:
        return "All labelled instances are in one family, and it takes two."
    return (
        "It takes two families with at least “classification.min_family_size” distinct formulas. "
        "Copies count once, and a formula that is filed under two families does not count."
    )


def _accuracy(scores: pd.DataFrame, families: pd.DataFrame) -> Finding:
    same_set = scores["feature_set"] == scores["feature_set"].iloc[0]
    first, *others = scores[same_set | (scores["role"] == "baseline")].to_dict("records")
    on_the_five = first["feature_set"] == "structure"
    rivals = "; ".join(f"{row['model']} {row['accuracy']:.1%}" for row in others)
    detail = f"95% interval {first['interval']}, {first['validation']}. Beside it: {rivals}."
    small = families.loc[families["status"] == "too small", "family"]
    if len(small):
        detail += f" Too small to evaluate: {listed(small)}."
    if len(shared := families.loc[families["ambiguous"] > 0, "family"]):
        detail += f" Formulas filed under two families are left out, from {listed(shared)}."
    guess = scores.loc[scores["classifier"] == "majority", "accuracy"].max()
    verdict: Verdict = "inconclusive"
    if first["accuracy_low"] > max(_MOST, guess):
        verdict = "agrees"
    elif first["accuracy_high"] < max(_MOST, guess):
        verdict = "differs"
    return Finding(
        f"From {first['label']}, the {first['learner']} names the right one of "
        f"{count(first['families'], 'family')} for {first['accuracy']:.1%} of "
        f"{count(first['formulas'], 'formula')}.",
        detail,
        verdict if on_the_five else "result",
        Claim.CLASSIFIES if on_the_five else None,
    )


def _against_size(model: pd.Series) -> Finding:
    gain, low, high = (100 * model[key] for key in ("gain_over_size", "gain_low", "gain_high"))
    verdict = "better than" if low > 0 else "worse than" if high < 0 else "no differently from"
    hedge = "" if low > 0 or high < 0 else ", as far as these data show"
    return Finding(
        f"{capitalised(model['label'])} classify {verdict} formula size alone{hedge}.",
        f"With the {model['learner']} on both, the difference is {gain:+.1f} percentage points "
        f"(paired 95% interval {low:+.1f} to {high:+.1f}).",
    )


def _best_subset(subsets: pd.DataFrame) -> Iterator[Finding]:
    if len(subsets) < 2:
        return
    best = subsets.iloc[0]
    yield Finding(
        f"The best of {len(subsets)} subsets is {best['label']}, with {best['accuracy']:.1%}.",
        "It was chosen on the test score, so that figure is optimistic: expect less of it on "
        "new instances.",
    )
    vig, cvig = (subsets["feature_set"].str.contains(name) for name in ("dim_vig", "dim_cvig"))
    on_vig, on_cvig = (subsets["accuracy"][only].mean() for only in (vig & ~cvig, cvig & ~vig))
    error = math.sqrt((on_vig * (1 - on_vig) + on_cvig * (1 - on_cvig)) / best["formulas"])
    gap = on_cvig - on_vig
    yield Finding(
        f"Subsets with d(CVIG) average {on_cvig:.1%}, and those with d(VIG) {on_vig:.1%}.",
        "Subsets with both are left out. A gap within two standard errors of the difference of two "
        f"such accuracies, {200 * error:.1f} percentage points, is inconclusive.",
        "inconclusive" if abs(gap) <= 2 * error else "agrees" if gap > 0 else "differs",
        Claim.CVIG_BETTER,
    )


def _accuracy_figure(scores: pd.DataFrame) -> Figure:
    rows = scores.sort_values("accuracy", ascending=False, kind="stable")
    rows = rows.assign(
        model=rows["label"].where(rows["role"] == "subset", rows["model"]),
        role=rows["role"].map(_ROLES),
    )
    rows["key"] = rows["model"].map(charts.keys(rows["model"]))
    roles = list(_ROLES.values())
    base = alt.Chart(charts.ROWS, width=620, height=alt.Step(16)).encode(
        alt.Y("key:N", title=None).axis(
            labelExpr=charts.NAME_OF_KEY, labelLimit=300, grid=True, ticks=False
        ),
        tooltip=["model:N", alt.Tooltip("accuracy:Q", format=".1%"), "interval:N", "validation:N"],
    )
    x = alt.X("accuracy:Q", title="accuracy (% of formulas)")
    points = base.mark_point(filled=True, size=60, opacity=1).encode(
        x.scale(domain=[0, 1]).axis(format="%", tickCount=10),
        alt.Color("role:N", title=None).scale(
            domain=roles, range=[*charts.COLOURS[:2], charts.DARK_GREY]
        ),
        alt.Shape("role:N", title=None).scale(domain=roles, range=["square", "diamond", "circle"]),
    )
    bars = base.mark_rule(color=charts.GREY, strokeWidth=2)
    chart = bars.encode(x="accuracy_low:Q", x2="accuracy_high:Q") + points
    caption = "With 95% intervals. Subsets of the five are classified by the entropy tree."
    return Figure("classification-accuracy", "Accuracy of every model", caption, chart, rows)


def _families(families: pd.DataFrame) -> Iterator[Listing]:
    columns = [
        Column("family", "Family"),
        Column("instances", "Instances", ",d"),
        Column("formulas", "Distinct formulas", ",d"),
    ]
    if families["ambiguous"].any():
        columns.append(Column("ambiguous", "Left out: also in another family", ",d"))
    evaluated = families[families["status"] == "evaluated"]
    if len(evaluated):
        yield Listing(
            "family-recall",
            "Recall by family",
            "The share of a family’s formulas that the same classifier puts in it, worst first.",
            [*columns, Column("recall", "Recall", ".0%")],
            evaluated.sort_values("recall", kind="stable"),
        )
    small = families[families["status"] == "too small"]
    if len(small):
        caption = (
            "They have fewer distinct, readable formulas than “classification.min_family_size”."
        )
        yield Listing(
            "families-too-small", "Families too small to evaluate", caption, columns, small
        )
