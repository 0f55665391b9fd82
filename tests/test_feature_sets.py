"""The sets that the studies compare: ours, the user's tables, their costs and their report."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from satscope.errors import InputError
from satscope.features.groups import columns_of, groups_of
from satscope.pipeline import requests
from satscope.pipeline.feature_sets import notes, read_files, set_names
from satscope.pipeline.plan import Plan
from satscope.report.claims import Claim
from satscope.report.page import publish
from satscope.report.run import Run
from satscope.report.sections import classification, cost, instances
from satscope.studies.classification import classify_families, models_of
from satscope.studies.feature_sets import (
    THE_FIVE,
    FeatureSet,
    compared_sets,
    computed_sets,
    describe_sets,
    own_set,
)
from satscope.studies.settings import ClassificationSettings
from satscope.tables.parquet import write_table
from satscope.tables.schema import SCHEMAS

A, B = "a" * 32, "b" * 32
INSTANCES = pd.DataFrame(
    {"instance": ["f/a.cnf.xz", "f/b.cnf", "g/copy.cnf", "g/c.cnf"], "gbd_hash": [A, B, B, None]}
)
CLEAN = "instance,width,depth\na.cnf,-1.5,2e3\nb.cnf,0.25,\n"
VALUES = {"f/a.cnf.xz": [-1.5, 2000], "f/b.cnf": [0.25, None], "g/copy.cnf": [0.25, None]}


def read(folder, text):
    (folder / "mine.csv").write_bytes(text.encode())
    return read_files([folder / "mine.csv"], INSTANCES)


def values(tables):
    features, (mine,) = compared_sets(INSTANCES, tables["extra_features"])
    rows = features.set_index("instance")[list(mine.columns)].dropna(how="all")
    return {name: [None if np.isnan(x) else x for x in row] for name, row in rows.iterrows()}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeffMy features\r\n\r\nFile;width;depth\r\nB.CNF;0,25;NA\r\n;;\r\nA;−1,5;2000\r\n",
        f"hash\twidth\tdepth\n{A.upper()}\t-1.5\t+2000\n{B}\t.25\ttimeout\n{B}\t.25\tinf\n",
        ",path,family,note,width,depth,Pre-featuretime\n0,/x/f/a.cnf,1,ok,-1.5,2000,1\n1,copy,2,,0.25,?,2",
    ],
)
def test_a_table_gives_the_same_features_however_it_was_saved(tmp_path, text):
    assert values(read(tmp_path, text)) == VALUES


def test_parquet_keeps_every_digit(tmp_path):
    numbers = np.random.default_rng(0).normal(size=(2, 30)) * np.logspace(-20, 20, 30)
    rows = pd.DataFrame(numbers, pd.Index([A, B], name="gbd_hash")).add_prefix("x")
    rows.assign(flag=[True, False]).to_parquet(tmp_path / "mine.parquet")
    found = values(read_files([tmp_path / "mine.parquet"], INSTANCES))
    assert [found["f/a.cnf.xz"], found["f/b.cnf"]] == [[*numbers[0], 1], [*numbers[1], 0]]


@pytest.mark.parametrize(
    "heading", ["time", "CPU time (s)", "lpTIME", "cl-featuretime", "base_runtime", "vig_seconds"]
)
def test_a_timing_is_a_cost_and_never_a_feature(tmp_path, heading):
    tables = read(tmp_path, f"name,lifetime_min,{heading}\na,1,0.5\nb,2,\n")
    features, (mine,) = compared_sets(INSTANCES, tables["extra_features"])
    assert mine == FeatureSet("mine", ("mine/lifetime_min",), (f"mine/{heading}",))
    assert set(mine.seconds(features)) == {0.5}


def test_what_does_not_match_is_accounted_for(tmp_path):
    tables = read(tmp_path, "name,x,note,time_ms,time,total time\na,1,new,5,1,2\nz,2,old,5,1,2\n")
    strays = tables["unmatched_features"]
    assert strays.groupby("kind").name.agg(list).to_dict() == {
        "column": ["note", "time_ms", "time"],
        "instance": ["f/b.cnf", "g/c.cnf", "g/copy.cnf"],
        "row": ["z"],
    }
    assert list(strays.line.dropna()) == [3]
    assert "1 of the 4 instances; its cost is 'total time'; not read: 'note'" in next(notes(tables))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,x\na,1\nb,1O\nc,2\n", "line 3: '1O' under 'x' is not a number"),
        ("name,x\na,1\na,2\n", "line 3: 'a' has other values on line 2"),
        ("name,x,time\na,1,-1\n", "line 2: the time under 'time' is negative"),
        ("name,x\nz,1\n", "no other row matches"),
        ("name,note,time\na,new,1\n", "no column of numbers"),
        ("x,y\n1,2\n", "found no header"),
        ("name,x\n", "no rows"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"mine.csv: .*{message}"):
        read(tmp_path, text)


def test_no_set_takes_anothers_name():
    files = map(Path, ["x/gbdc.csv", "satzilla.tsv", "alpha+dim_vig.csv", "x/gbdc.csv"])
    assert list(set_names(files)) == ["gbdc", "satzilla.tsv", "alpha+dim_vig.csv"]
    with pytest.raises(InputError, match="would both be 'x'"):
        set_names([Path("a/x.csv"), Path("b/x.tsv")])


def test_editing_a_table_changes_the_request(tmp_path):
    file = tmp_path / "mine.csv"
    plan = Plan({"results": tmp_path, "extra_features": str(file)})
    with pytest.raises(InputError, match="extra_features: there is no file"):
        requests.extra_features(plan)
    file.write_text(CLEAN)
    before = Path(requests.extra_features(plan)).read_text()
    assert Path(requests.extra_features(plan)).read_text() == before
    file.write_text(CLEAN + "c,1,1\n")
    assert Path(requests.extra_features(plan)).read_text() != before


@pytest.mark.parametrize(
    ("asked", "compared"),
    [
        (["structure"], ["structure"]),
        (["satzilla-base"], ["satzilla-base"]),
        (["satzilla"], ["satzilla-base", "satzilla"]),
        (["structure", "satzilla-base"], ["structure", "satzilla-base", "all"]),
    ],
)
def test_only_computed_sets_are_compared_and_each_once(asked, compared):
    sets = computed_sets(pd.DataFrame(columns=list(columns_of(groups_of(asked)))))
    assert [each.name for each in sets] == compared


def test_no_feature_of_ours_is_a_timing():
    assert not [c for c in own_set("all").columns if "time" in c.lower() or "seconds" in c]


def test_a_set_pays_for_a_shared_step_once_and_nothing_for_one_it_never_needed():
    rows = pd.DataFrame(dict.fromkeys(THE_FIVE.costs, 1.0), range(3))
    rows = rows.assign(**dict.fromkeys(THE_FIVE.statuses, "ok"))
    rows["louvain_seconds"] = [10, None, None]
    rows["modularity_status"] = ["ok", "skipped", "timeout"]
    assert list(THE_FIVE.seconds(rows)) == [17, 7, 17]


def sections(folder, informed, names):
    """The report on 3 families that only the set `informed` can tell apart."""
    random, labels = np.random.default_rng(0), np.repeat(range(3), 8)
    schema = SCHEMAS["features"] | columns_of(groups_of(names))
    rows = pd.DataFrame({c: random.random(24) for c, kind in schema.items() if kind is float})
    rows[list(own_set(informed).columns)] += 9 * labels[:, None]
    files = [f"{n}.cnf" for n in range(24)]
    rows = rows.assign(instance=files, gbd_hash=files, family=labels.astype(str), status="ok")
    rows = rows.assign(variables=1, clauses=1, counts_status="solved")
    table = folder / "<b id=x>.csv"
    rows[["instance", "read_seconds"]][1:].assign(constructor=1).to_csv(table)
    tables = read_files([table], rows)
    features, sets = compared_sets(rows, tables["extra_features"])
    settings = ClassificationSettings(forest_trees=50, leave_one_out_limit=0, folds=2)
    tables |= classify_families(features, settings, models=models_of(sets)).tables()
    write_table(folder / "features.parquet", rows, {}, schema=schema)
    for name, result in (tables | {"feature_sets": describe_sets(features, sets)}).items():
        write_table(folder / f"{name}.parquet", result, {})
    return [module.section(Run(folder)) for module in (classification, cost, instances)]


@pytest.mark.parametrize(
    ("informed", "verdict"), [("structure", "agrees"), ("satzilla-base", "differs")]
)
def test_the_claim_about_satzilla_follows_the_paired_interval(tmp_path, informed, verdict):
    shown = sections(tmp_path, informed, ["structure", "satzilla-base"])[0]
    assert {f.claim: f.kind for f in shown.findings}[Claim.CLASSIFIES_LIKE_SATZILLA] == verdict
    run = Run(tmp_path)
    accuracy = run.rows("classification").set_index(["classifier", "feature_set"]).accuracy
    for pair in run.rows("comparisons").itertuples():
        scores = accuracy[pair.classifier]
        assert pair.gain == pytest.approx(scores[pair.feature_set] - scores[pair.rival])
    leader = run.rows("importance").query("feature_set == 'all'").nlargest(1, "importance")
    assert leader.feature.item() in own_set(informed).columns


def test_a_run_without_the_five_has_a_report_that_makes_no_claim_for_them(tmp_path):
    shown = sections(tmp_path, "satzilla-base", ["satzilla-base"])
    assert not any(finding.claim for finding in shown[0].findings)
    assert any("1 instance without a row" in finding.detail for finding in shown[0].findings)
    publish("t", "", shown, tmp_path / "page.html", tmp_path / "paper")
    assert "<b id=x>" not in (tmp_path / "page.html").read_text()
    assert (tmp_path / "paper/accuracy-cost.pdf").exists()
    assert pd.read_csv(tmp_path / "paper/cost.csv").solved.sum() == 24
    assert len(pd.read_csv(tmp_path / "paper/instances.csv").columns) < 20
