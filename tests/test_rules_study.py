"""The classifier, the rules over the structure features, and their page."""

import html

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator
from test_report import AWKWARD, features

from satscope import DnfClassifier
from satscope.report.rules import write_page
from satscope.studies.rules.comparison import compare_methods
from satscope.studies.rules.settings import RulesSettings
from satscope.studies.rules.structure import structure_rules
from satscope.tables.parquet import typed, write_table
from satscope.tables.schema import SCHEMAS

QUICK = RulesSettings(conflicts=100, comparison_rows=(30,))
NO_RUNS = typed(pd.DataFrame(), SCHEMAS["runtimes"])


def runs(rows, fast):
    """`a` solves what `fast` marks, and `b` and `c` take their time over all."""
    times = {"a": np.where(fast, 1.0, 5.0), "b": 2.0, "c": 3.0}
    return pd.concat(
        rows[["instance"]].assign(solver=solver, cpu_seconds=seconds, status="sat", cutoff=9.0)
        for solver, seconds in times.items()
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_classifier_passes_the_estimator_checks():
    results = check_estimator(DnfClassifier(kicks=20, conflicts=50, smoothing=0))
    assert sum(result["status"] == "passed" for result in results) > 40


def test_the_classifier_takes_categories_missing_values_and_three_classes():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"size": random.random(300), "hue": random.choice(["r", "g", None], 300)})
    table.loc[::10, "size"] = np.nan
    kind = np.select([table.hue == "r", table["size"] > 0.5], ["red", "big"], "other")
    model = DnfClassifier(None, penalty=0, positive="red").fit(table[:200], kind[:200])
    assert model.rules_["red"].formula == "hue = r"
    assert model.score(table[200:], kind[200:]) >= 0.98
    unseen = pd.DataFrame({"size": [0.9, np.nan], "hue": ["b", "b"]})
    assert model.predict(unseen).tolist() == ["big", "other"]

    smooth = DnfClassifier(kicks=50, conflicts=0).fit(table[:200], kind[:200] == "big")
    assert smooth.score(table[200:], kind[200:] == "big") > 0.9
    assert not smooth.optimal_
    assert smooth.rules_[True].correct == round(
        200 * smooth.score(table[:200], kind[:200] == "big")
    )


def test_planted_rules_are_found_whatever_the_order_and_the_copies():
    rows = features(["x", "y", "z"], each=10)
    rules = structure_rules(rows, runs(rows, rows.family == "z"), QUICK).rules
    assert rules[["question", "subject", "literals"]].to_numpy().tolist() == [
        ["family", "x", 1],
        ["family", "y", 2],
        ["family", "z", 1],
        ["duel", "a", 1],
        ["fastest", "b", 1],
        ["fastest", "a", 1],
    ]
    assert (rules.accuracy == 1).all()
    assert rules.baseline.tolist() == pytest.approx([2 / 3] * 6)
    more = pd.concat([rows, rows.assign(instance=rows.instance + ".copy")]).sample(frac=1)
    again = structure_rules(more, runs(more, more.family == "z"), QUICK).rules
    pd.testing.assert_frame_equal(again, rules)


def test_a_rule_that_fits_noise_gains_nothing_held_out():
    rows = features(["x"], each=60).assign(family=["x", "y"] * 30)
    settings = RulesSettings(terms=6, penalty_share=0, conflicts=0)
    rules = structure_rules(rows, NO_RUNS, settings).rules
    assert (rules.correct >= 55).all()
    assert (rules.gain_low < 0).all()


def test_the_methods_agree_on_the_optimum():
    trials = compare_methods(QUICK)
    assert len(trials) == 12
    assert trials.proved.all()
    assert (trials.groupby("table").correct.nunique() == 1).all()
    assert trials.correct.between(28, 30).all()


@pytest.mark.parametrize("family", [AWKWARD[0], None])
def test_the_page_shows_the_rules_or_why_there_are_none(tmp_path, family):
    rows = pd.concat(
        [features(["a", "b"], each=10), features(["tiny"], each=1).assign(gbd_hash="t")]
    )
    rows["family"] = rows.family.replace("a", family) if family else None
    tables = structure_rules(rows.reset_index(drop=True), NO_RUNS, QUICK).tables()
    for name, table in (tables | {"rules_methods": compare_methods(QUICK)}).items():
        write_table(tmp_path / f"{name}.parquet", table, {})
    write_page(tmp_path, tmp_path / "rules.html", tmp_path / "paper")
    page = (tmp_path / "rules.html").read_text()
    assert "<b id=injected>" not in page
    expected = ["for 2 of 2 families", "(rules.min_cases): tiny"] if family else ["No rule is"]
    assert all(text in html.unescape(page) for text in [*expected, "sequential counter"])
