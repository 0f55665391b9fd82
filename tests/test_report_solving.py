import statistics

import numpy as np
import pandas as pd
import pytest

from satscope.report.blocks import Figure, Paragraph
from satscope.report.charts import specification
from satscope.report.claims import Claim
from satscope.report.run import Run
from satscope.report.sections import evolution, runtimes
from satscope.tables.parquet import write_table

RUN = ["instance", "solver", "status", "cpu_seconds"]


def of_runs(folder, runs, about=None, **columns):
    rows = pd.DataFrame(runs, columns=RUN).assign(cutoff=10.0, **columns)
    write_table(folder / "runtimes.parquet", rows, {}, about=about)
    return runtimes.section(Run(folder))


def of_curves(folder, curves, **columns):
    """`curves` gives an instance's (learnt, random) pairs or statuses. Initials are families."""
    rows = [
        {"instance": instance, "checkpoint": 100 * at, "added": added}
        | ({"status": step} if isinstance(step, str) else {"status": "ok", "dim_vig": step[side]})
        for instance, steps in curves.items()
        for at, step in enumerate(steps)
        for side, added in enumerate(["learnt", "random"])
    ]
    settings = {"evolution": {"clauses": "all"}}
    write_table(folder / "evolution.parquet", pd.DataFrame(rows).assign(**columns), settings)
    features = pd.DataFrame({"instance": list(curves), "family": [name[0] for name in curves]})
    write_table(folder / "features.parquet", features, {})
    return evolution.section(Run(folder))


def block(section, name):
    return next(each for each in section.blocks if getattr(each, "name", None) == name)


def words(section):
    texts = [f"{finding.headline} {finding.detail}" for finding in section.findings]
    texts += [each.text if isinstance(each, Paragraph) else each.caption for each in section.blocks]
    return " ".join(texts)


def test_the_ranking_and_the_cactus_use_each_instances_median_run(tmp_path):
    rng = np.random.default_rng(0)
    times = {(f"i{i}", solver): rng.uniform(1, 15, 4) for i in range(20) for solver in "abc"}
    runs = [
        (*pair, "sat" if time < 10 else "timeout", min(time, 10))
        for pair, repeats in times.items()
        for time in repeats
    ]
    section = of_runs(tmp_path, runs)
    ranking = block(section, "solver-ranking").rows.set_index("solver")
    curves = block(section, "cactus").rows.set_index("solver")
    for solver in "abc":
        medians = [statistics.median_high(each) for (_, s), each in times.items() if s == solver]
        solved = sorted(time for time in medians if time < 10)
        assert ranking.par2[solver] == pytest.approx((sum(solved) + 20 * (20 - len(solved))) / 20)
        assert ranking.solved[solver] == ranking.sat[solver] == 20 - ranking.timeout[solver]
        assert curves.seconds[solver] == [*solved, 10]
    assert ranking.par2.is_monotonic_increasing


def test_one_wrong_run_raises_an_alarm_and_costs_the_rank(tmp_path):
    runs = [("x", "liar", status, 0.1) for status in ("sat", "sat", "wrong")]
    section = of_runs(tmp_path, [*runs, ("x", "slow", "sat", 9)])
    ranking = block(section, "solver-ranking").rows
    assert list(ranking.solver) == ["slow", "liar"]
    assert list(ranking["rank"].isna()) == [False, True]
    assert section.findings[0].kind == "alarm"
    assert list(block(section, "wrong-answers").rows.solver) == ["liar"]


def test_crashes_gaps_and_mixed_processors_are_caveats(tmp_path):
    runs = [("x", "a", "crash", 1), ("x", "b", "failed", None), ("y", "a", "unsat", 1)]
    section = of_runs(tmp_path, runs, cpu_model=["Xeon", None, "Epyc"])
    caveats = " ".join(each.headline for each in section.findings if each.kind == "caveat")
    for phrase in ("2 of 3 solver runs", "2 CPU models", "2 of 4 pairs"):
        assert phrase in caveats
    assert list(block(section, "solver-ranking").rows.par2) == [10.5, 20]


def test_published_times_name_their_source_and_claim_no_answers(tmp_path):
    section = of_runs(
        tmp_path, [("x", "a", "solved", 0), ("x", "b", "timeout", None)], {"published": "race.csv"}
    )
    assert "they come from race.csv" in words(section)
    assert "sat" not in [column.key for column in block(section, "solver-ranking").columns]
    assert block(section, "solver-scatter").rows.best[0] > 0


def test_the_charts_of_many_runs_are_bounded_and_say_so(tmp_path):
    runs = [(f"i{i}", f"s{s}", "sat", 1 + i * s % 8) for i in range(1000) for s in range(28)]
    section = of_runs(tmp_path, runs)
    assert len(block(section, "solver-scatter").rows) <= 8000
    assert "of the 1,000 instances" in block(section, "solver-scatter").caption
    assert {(len(curve), curve[-1]) for curve in block(section, "cactus").rows.solved} == {
        (301, 1000)
    }


def test_a_curve_keeps_one_population(tmp_path):
    section = of_curves(
        tmp_path,
        {
            "a1": [(2, 2), (3, 4), (4, 6), (5, 8)],
            "a2": [(4, 4), (5, 6), (6, 8), "solved"],
            "a3": [(90, 90), (90, 90), (90, None), (90, 90)],
            "b1": [(1, 1), (2, 2), "timeout", "timeout"],
            "c1": [(1, 1), "solved", "solved", "solved"],
        },
    )
    figure = block(section, "evolution-dim-vig")
    learnt = figure.rows[figure.rows.added == "learnt"].groupby("family")
    assert learnt["median"].agg(list).to_dict() == {"a": [3, 4, 5], "b": [1, 2]}
    assert learnt["instances"].agg(set).to_dict() == {"a": {2}, "b": {1}}
    assert "1 family" in figure.caption
    reach = block(section, "evolution-reach").rows[["measured", "solved", "incomplete"]]
    assert reach.to_numpy().tolist() == [[5, 0, 0], [4, 1, 0], [3, 1, 1], [2, 2, 1]]
    assert list(block(section, "evolution").rows.instances) == [4, 2, 2]
    assert "1 instance is incomplete" in words(section)


@pytest.mark.parametrize(
    ("end", "instances", "verdicts"),
    [
        ((2.2, 3), 6, ["agrees", "agrees"]),
        ((2.2, 3), 5, ["inconclusive", "inconclusive"]),
        ((2.8, 3), 6, ["agrees", "inconclusive"]),
        ((1.5, 1), 6, ["differs", "differs"]),
        ((2, 2), 6, ["inconclusive", "inconclusive"]),
    ],
)
def test_verdicts_on_learning_follow_the_sign_test(tmp_path, end, instances, verdicts):
    section = of_curves(tmp_path, {f"a{i}": [(2, 2), end] for i in range(instances)})
    kinds = {finding.claim: finding.kind for finding in section.findings}
    assert [kinds[Claim.LEARNING_RAISES], kinds[Claim.LESS_THAN_CONTROL]] == verdicts


def test_the_share_of_clauses_left_out_is_reported(tmp_path):
    curves = {name: [(2, 2), (3, 4)] for name in ("a1", "a2")}
    section = of_curves(tmp_path, curves, added_long_share=[0, 0, 0.1, 0.1, 0, 0, 0.3, 0.3])
    assert "up to 20.0%" in words(section)
    assert "loses 30.0%" in words(section)


@pytest.mark.parametrize(
    ("build", "given", "phrase"),
    [
        (of_runs, [], ""),
        (of_runs, [("x", "a", "sat", 0)], "a solves 1 of 1 instance"),
        (of_runs, [("x", "a", "failed", None)], "No solver solved"),
        (of_runs, [("x", "a", "wrong", 1), ("y", "a", "sat", 1)], "a wrong answer"),
        (of_runs, [("x", "a", "sat", 1), ("x", "b", "memout", 1)], "by only one: 1"),
        (of_curves, {}, ""),
        (of_curves, {"a": [(1, 1)]}, "No instance has values at two"),
        (of_curves, {"a": ["solved", "solved"]}, "No instance has values at two"),
        (of_curves, {"a": ["crash", "crash"]}, "1 crash"),
    ],
)
def test_a_degenerate_table_is_explained(tmp_path, build, given, phrase):
    section = build(tmp_path, given)
    assert phrase in words(section)
    assert bool(section.blocks) == bool(given)
    assert not {"nan", "<NA>", "None"} & set(words(section).split())
    assert all(specification(each) for each in section.blocks if isinstance(each, Figure))
