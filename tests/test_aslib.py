"""ASlib scenarios in and out. The small scenario's expected values are worked out on paper."""

import json
from statistics import median_high

import numpy as np
import pandas as pd
import pytest
from helpers import satscope
from hypothesis import given
from hypothesis import strategies as st

from satscope import InputError, evaluate_scenario, export_scenario
from satscope.studies.feature_sets import THE_FIVE
from satscope.studies.selection.aslib import folds_of, scenario_of
from satscope.studies.selection.contest import contest_of
from satscope.studies.selection.schedules import Decisions, simulate
from satscope.studies.selection.scoring import single_best, virtual_best
from satscope.tables.aslib import read_aslib
from satscope.tables.aslib.arff import read_arff, to_arff
from satscope.tables.parquet import read_table, write_table
from satscope.tables.repeats import median_runs
from satscope.tables.schema import SCHEMAS

DESCRIPTION = """\
scenario_id: small
performance_measures: [runtime]
performance_type: [runtime]
maximize: [false]
algorithm_cutoff_time: 100
features_cutoff_time: 30
features_stochastic: ?
default_steps: [probe]
feature_steps:
  probe: {provides: [depth], requires: [graph]}
  graph: {provides: [degree], requires: [pre]}
  pre: {provides: [size]}
  dear: {provides: [width]}
metainfo_algorithms:
  no: {deterministic: true}
  1.10: {deterministic: false}
"""
STEPS = ("pre", "graph", "probe", "dear")


def arff(attributes, rows):
    lines = [
        f"@attribute {each}" for each in ("instance_id string", "repetition real", *attributes)
    ]
    return "\n".join(["@relation small", *lines, "@data", *rows.split(), ""])


SMALL = {
    "description.txt": DESCRIPTION,
    "algorithm_runs.arff": arff(
        ["algorithm string", "runtime numeric", "runstatus {ok , timeout , crash}"],
        """a,1,no,100,ok  a,1,1.10,5,ok  a,2,1.10,100,timeout  a,3,1.10,7,ok
        b,1,no,2,crash  b,1,1.10,3,ok  b,2,1.10,9,ok
        c,1,no,101,ok  c,1,1.10,1000,timeout  d,1,no,4,ok""",
    ),
    "feature_values.arff": arff(
        [f"{name} numeric" for name in ("size", "degree", "depth", "width")],
        "a,1,1,2,3,4  a,2,1,2,5,?  b,1,2,3,?,?  c,1,?,?,?,?  d,1,4,5,6,7",
    ),
    "feature_runstatus.arff": arff(
        [f"{step} {{ok,timeout,presolved,crash,unknown}}" for step in STEPS],
        """a,1,ok,ok,ok,ok  a,2,ok,ok,ok,presolved  b,1,ok,ok,timeout,crash
        c,1,presolved,presolved,ok,unknown  d,1,ok,ok,ok,ok""",
    ),
    "feature_costs.arff": arff(
        [f"{step} numeric" for step in STEPS],
        "a,1,1,2,3,50  a,2,1,2,5,50  b,1,1,1,?,?  c,1,6,?,?,?  d,1,1,?,1,60",
    ),
    "cv.arff": arff(["fold numeric"], "a,1,1 b,1,1 c,1,2 d,1,2 a,2,1 b,2,2 c,2,1 d,2,2"),
}


def save(folder, change=str):
    folder.mkdir()
    for name, text in SMALL.items():
        (folder / name).write_bytes(change(text).encode())
    return folder


@pytest.fixture
def small(tmp_path):
    return save(tmp_path / "small scenario")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def holes(aslib, words):
    return aslib.holes["name"][aslib.holes["problem"].str.contains(words, regex=False)].tolist()


def assert_same(ours, theirs):
    for one, other in ((ours, theirs), (ours.runs, theirs.runs)):
        for field in vars(one).keys() - {"runs"}:
            np.testing.assert_equal(getattr(one, field), getattr(other, field), field)


def test_a_run_is_the_median_and_is_solved_only_if_ok_within_the_cutoff(small):
    aslib = read_aslib(small)
    assert aslib.seconds.to_dict("list") == {"1.10": [7, 9, 100, 100], "no": [100, 100, 100, 4]}
    assert aslib.solved.to_dict("list") == {"1.10": [1, 1, 0, 0], "no": [1, 0, 0, 1]}
    assert holes(aslib, "no run of 1.10") == ["d"]
    assert holes(aslib, "beyond the cutoff") == ["c"]


def test_default_steps_pay_for_what_they_require_and_may_presolve(small):
    aslib = read_aslib(small)
    scenario = scenario_of(aslib)
    assert [scenario.steps[step].name for step in scenario.default_steps] == list(STEPS[:3])
    assert scenario.features[0].tolist() == [1, 2, 4, 4]
    assert scenario.costs.tolist() == [1 + 2 + 4, 1 + 1 + 30, 6, 1 + 2 + 1]
    assert np.argwhere(scenario.presolved).tolist() == [[2, 0], [2, 1]]
    outcome = simulate(scenario, Decisions([[(0, 1.0)]] * 4, scenario.default_steps))
    assert outcome.par(10).tolist() == [7 + 7, 32 + 9, 6, 1000]
    assert holes(aslib, "no cost of step graph; charged its longest, 2 s") == ["d"]
    assert holes(aslib, "step dear ended in 'crash'") == ["b"]
    assert folds_of(aslib, 5).tolist() == [[0, 0, 1, 1], [0, 1, 0, 1]]


def test_absent_files_are_named(small):
    for name in ("cv", "feature_costs", "feature_runstatus"):
        (small / f"{name}.arff").unlink()
    aslib = read_aslib(small)
    assert len(holes(aslib, "absent")) == 3
    assert not scenario_of(aslib).step_seconds.any()
    assert sorted(folds_of(aslib, 0)[0]) == [0, 1, 2, 3]
    assert folds_of(aslib, 0).tolist() == folds_of(aslib, 0).tolist() != folds_of(aslib, 1).tolist()


def test_files_that_disagree_lose_no_instance(small):
    edit(small / "feature_values.arff", "d,1,4", "e,1,4")
    edit(small / "feature_values.arff", "width", "breadth")
    edit(small / "cv.arff", "d,2,2", "stranger,2,2")
    aslib = read_aslib(small)
    assert aslib.features.index.tolist() == list("abcde")
    assert holes(aslib, "features are unknown") == ["d"]
    assert holes(aslib, "no run of no") == ["e"]
    assert holes(aslib, "neither runs nor features") == ["stranger"]
    assert holes(aslib, "no fold in repetition 2") == ["d", "e"]
    assert holes(aslib, "no step provides") == ["breadth"]
    assert holes(aslib, "features that it lacks") == ["width"]
    assert [set(folds) for folds in folds_of(aslib, 0)] == [{0, 1}] * 2
    assert evaluate_scenario(small, "nearest-neighbours")["formulas"].tolist() == [5] * 3


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("@attribute ", "@ATTRIBUTE\t").replace(",ok", " , OK"),
        lambda text: text.replace("instance_id string", "'Instance_ID' {a, b, c, d}"),
        lambda text: text.replace("@data", "% it's, a comment\n@DATA\n%\n,,").replace(",?", ",NA"),
        lambda text: text.replace("\na,", "\n'a',").replace("\nb,", '\n"b" ,'),
        lambda text: text.replace(",ok\n", ",ok % that's fine, too\n").replace("@data\n", ""),
        lambda text: text.replace(",", "\t") if "@" in text and "{" not in text else text,
    ],
)
def test_files_as_they_are_really_written(small, tmp_path, change):
    variant = read_aslib(save(tmp_path / "variant", change))
    assert_same(scenario_of(variant), scenario_of(read_aslib(small)))
    pd.testing.assert_frame_equal(variant.holes, read_aslib(small).holes)


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("description.txt", "type: [runtime]", "type: [solution_quality]", "measure of quality"),
        ("description.txt", "time: 100", "time: ?", "algorithm_cutoff_time must be given"),
        ("description.txt", "time: 100", "time: 1h", "number of seconds, not '1h'"),
        ("description.txt", "[size]", "[size], requires: [probe]", "cycle: probe requires graph"),
        ("description.txt", "[pre]", "[pree]", "did you mean 'pre'?"),
        ("description.txt", "[false]", "[false]]", "line 4: not YAML"),
        ("algorithm_runs.arff", "a,2,1.10", "a,1,1.10", "line 10: an earlier row has the same"),
        ("algorithm_runs.arff", "4,ok", "4", "line 17: 4 values for 5 attributes"),
        ("algorithm_runs.arff", "4,ok", "-4,ok", "line 17: runtime is negative"),
        ("algorithm_runs.arff", "4,ok", "4s,ok", "line 17: runtime is '4s'"),
        ("algorithm_runs.arff", "4,ok", "4,okay", "line 17: unknown status 'okay'"),
        ("algorithm_runs.arff", "d,1", "'d,1", "line 17: a quotation mark"),
        ("algorithm_runs.arff", "runtime", "time", "no attribute is named runtime"),
        ("cv.arff", "c,1,2\nd,1,2", "c,1,1", "at least two folds"),
    ],
)
def test_bad_input_is_named(small, file, old, new, message):
    edit(small / file, old, new)
    with pytest.raises(InputError) as error:
        read_aslib(small)
    assert str(error.value).startswith(str(small / file))
    assert message in str(error.value)


NAMES = st.text(" ,'\"\\%?{}@\n\r\tané", min_size=1, max_size=6)


@given(st.lists(st.tuples(NAMES, st.floats(allow_infinity=False)), min_size=1), NAMES)
def test_any_name_and_number_survives_arff(tmp_path_factory, rows, heading):
    table = pd.DataFrame(rows, columns=[heading, "value"])
    table["kind"] = table[heading].astype("category")
    file = tmp_path_factory.getbasetemp() / "round.arff"
    file.write_text(to_arff(heading, table), encoding="utf-8")
    pd.testing.assert_frame_equal(read_arff(file).reset_index(drop=True), table, check_exact=True)


@pytest.mark.parametrize(
    ("name", "instances", "single", "virtual"),
    [
        ("SAT11-INDU", 300, 14606, 8188),
        ("SAT11-HAND", 296, 25589, 13361),
        ("SAT11-RAND", 600, 19916, 9186),
        ("SAT12-INDU", 1167, 3266, 2221),
        ("SAT16-MAIN", 274, 21940, 15005),
        ("SAT18-EXP", 353, 21132, 9841),
    ],
)
def test_the_baselines_of_real_scenarios(shared, name, instances, single, virtual):
    aslib = read_aslib(shared / "aslib" / name)
    runs = scenario_of(aslib).runs
    assert round(runs.of(single_best(runs)).par(10).mean()) == single
    assert round(virtual_best(runs).par(10).mean()) == virtual
    assert folds_of(aslib, 0).shape == (1, instances)


@pytest.fixture
def results(tmp_path):
    """Twelve formulas and a copy of the first, which the two solvers suit in turn."""
    names = [f"f{n % 3}/it's, #{n:02}.cnf" for n in range(13)]
    values = np.random.default_rng(0).random((13, 5)) / 10 + (np.arange(13) % 2)[:, None]
    features = pd.DataFrame(values, columns=THE_FIVE.columns).assign(
        instance=names,
        family=[f"family {n % 4}" for n in range(13)],
        gbd_hash=[f"{n * 5 % 12:032}" for n in range(13)],
        status="ok",
        **dict.fromkeys(THE_FIVE.costs, 0.01),
        **dict.fromkeys(THE_FIVE.statuses, "ok"),
    )
    features.loc[5, ["alpha", "alpha_seconds", "alpha_status"]] = [np.nan, np.nan, "timeout"]
    runtimes = pd.DataFrame(
        [
            (name, solver, *(("sat", 1 + n / 7) if n % 2 == suits else (failure, 10)), 10)
            for n, name in enumerate(names)
            for suits, (solver, failure) in enumerate([("a, b", "timeout"), ("yes", "memout")])
        ],
        columns=["instance", "solver", "status", "cpu_seconds", "cutoff"],
    )
    schema = {**SCHEMAS["features"], **dict.fromkeys(THE_FIVE.columns + THE_FIVE.costs, float)}
    schema |= dict.fromkeys(THE_FIVE.statuses, str)
    write_table(tmp_path / "results/tables/features.parquet", features, {}, schema=schema)
    write_table(tmp_path / "results/tables/runtimes.parquet", runtimes, {})
    return tmp_path / "results"


def test_an_export_reads_back_to_the_same_scenario(results, tmp_path):
    export_scenario(results, tmp_path / "out")
    aslib = read_aslib(tmp_path / "out")
    tables = (read_table(results / f"tables/{n}.parquet").rows for n in ("features", "runtimes"))
    contest = contest_of(*tables)
    by_id = contest.formulas["instance"].to_numpy().argsort()
    assert_same(scenario_of(aslib), contest.stepwise().rows(by_id))
    assert aslib.holes["problem"].tolist() == ["step alpha ended in 'timeout'"]
    assert set(aslib.statuses["yes"]) == {"ok", "memout"}
    assert aslib.ground_truth["satunsat"].tolist() == ["SAT"] * 12
    assert "#12.cnf" in (tmp_path / "out/readme.txt").read_text()
    direct, exported = (evaluate_scenario(f, ["ridge"]) for f in (results, tmp_path / "out"))
    pd.testing.assert_frame_equal(direct, exported)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 5)), min_size=1))
def test_the_median_run_is_the_worse_of_two_middle_ones(pairs):
    medians = median_runs(pd.DataFrame(pairs, columns=["solver", "cost"]), ["solver"], ["cost"])
    expected = {(name, median_high(c for n, c in pairs if n == name)) for name, _ in pairs}
    assert sorted(medians.itertuples(index=False, name=None)) == sorted(expected)


def test_a_run_without_solvers_names_the_settings_that_give_some(results, tmp_path):
    write_table(results / "tables/runtimes.parquet", pd.DataFrame(), {})
    with pytest.raises(InputError, match=r"set runtimes\.solvers"):
        export_scenario(results, tmp_path / "out")


def test_an_export_replaces_only_an_untouched_export(results, small, tmp_path):
    out = tmp_path / "out"
    export_scenario(results, out)
    folds = (out / "cv.arff").read_text()
    export_scenario(results, out, seed=1)
    assert (out / "cv.arff").read_text() != folds
    edit(out / "readme.txt", "Runs", "My runs")
    for folder in (out, small, results, small / "cv.arff"):
        with pytest.raises(InputError, match="new or empty folder"):
            export_scenario(results, folder)
    assert (small / "description.txt").read_text() == DESCRIPTION


def test_the_command_prints_the_rows_asked_for_and_says_the_holes(small):
    result = satscope("select", "evaluate", small, "--selector", "ridge", "--format", "json")
    rows = json.loads(result.stdout)
    assert [row["selector"] for row in rows] == ["ridge", "single best", "virtual best"]
    assert list(rows[0])[:4] == ["selector", "par10", "solved", "gap_closed"]
    assert [row["par10"] for row in rows[1:]] == [(7 + 9 + 2000) / 4, (7 + 9 + 1000 + 4) / 4]
    assert "no run of 1.10; taken as unsolved (1: d)" in result.stderr


def test_the_workflow_follows_a_scenario_and_runs_no_solver(small, tmp_path):
    def run(*arguments):
        settings = [f"selection.scenario={small.name}", "selection.selectors=nearest-neighbours"]
        return satscope("run", "selection", "-c1", *arguments, "--config", *settings, cwd=tmp_path)

    assert "no run of 1.10" in run().stderr
    written = tmp_path / "results"
    assert {path.stem for path in written.glob("tables/*")} == {"selection", "selection_holes"}
    assert read_table(written / "tables/selection.parquet").rows["par10"].iloc[-1] == 255
    assert "no run of 1.10" in (written / "selection.html").read_text(encoding="utf-8")
    assert not (written / "instances").exists()
    edit(small / "algorithm_runs.arff", "4,ok", "8,ok")
    assert "selection_scores" in run("--dry-run").stdout
