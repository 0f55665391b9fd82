import math
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from satscope import InputError, generate, write_dimacs
from satscope.pipeline.settings import Settings
from satscope.pipeline.tuning.bench import Bench
from satscope.solvers.builtin import loaded
from satscope.studies.tuning import fitting, minisat, scores
from satscope.studies.tuning.members import Member, feature_names, matrix, races, split
from satscope.studies.tuning.racing import cautious_costs, race
from satscope.studies.tuning.settings import TuningSettings
from satscope.studies.tuning.solver import Attempt, Runner, Tunable
from satscope.studies.tuning.surface import Surface, prior

USUAL = TuningSettings()
SPACE = USUAL.space
needs_minisat = pytest.mark.skipif(not shutil.which("minisat"), reason="minisat is not installed")
HARD = generate("pigeonhole", holes=8)


def test_the_grid_has_each_distinct_setting_once():
    assert len(SPACE.grid) == len(set(SPACE.grid)) == 4 * 2 * (2 + 2 * 2)
    assert SPACE.flags(SPACE.grid[0]) == [
        *("-var-decay=0.95", "-cla-decay=0.999", "-luby", "-rfirst=100", "-rinc=2")
    ]
    assert all(not SPACE.named(s)["luby"] for name, _, s in SPACE.sweeps() if name == "rinc")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"solver": "cadical"}, "{flags}"),
        ({"parameters": {"var-decay": {"grid": [0.9, 1]}}}, "between 0 and 1, not 1"),
        ({"parameters": {"rfirst": {"grid": [1.5]}}}, "whole number"),
        ({"parameters": {"luby": {"grid": ["maybe"]}}}, "true and false"),
        ({"parameters": {"rinc": None}}, "needs luby"),
        ({"parameters": {"rfirst": {"grid": [100]}}}, "nothing but the default"),
        ({"parameters": {"rfirst": {"grid": list(range(1, 3000))}}}, "limit is 2,000"),
        ({"parameters": {"x": {"default": 1, "grid": [2], "flag": "-x={value}"}}}, "of ergo"),
        ({"classes": {"a": {"kind": "randon", "train": {"variables": 9}}}}, "did you mean"),
        ({"classes": {"a": {"kind": "hanoi", "train": {"formulas": 0}}}}, "formulas must be"),
    ],
)
def test_a_bad_declaration_is_named(values, message):
    with pytest.raises(InputError, match=re.escape(message)):
        TuningSettings.parse(values)


def test_values_typed_as_text_are_the_same_values():
    typed = {"rfirst": {"grid": "10, 1e3"}, "luby": {"grid": ["TRUE", "no"]}}
    clean = {"rfirst": {"grid": [10, 1000]}, "luby": {"grid": [True, False]}}
    spaces = [TuningSettings.parse({"parameters": given}).space for given in (typed, clean)]
    assert [list(map(space.flags, space.grid)) for space in spaces] == [
        list(map(spaces[1].flags, spaces[1].grid))
    ] * 2


def test_each_parameter_changes_ergos_search():
    formula, counts = generate("pigeonhole", holes=7), set()
    changes = [{}, {"var-decay": 0.8}, {"cla-decay": 0.9}, {"rfirst": 7}, {"luby": False}]
    for change in [*changes, {"rinc": 5}, {"luby": False, "rinc": 5}]:
        with loaded("ergo", formula, minisat.ergo_options(change)) as solver:
            assert not solver.solve()
            counts.add(solver.accum_stats()["conflicts"])
    assert len(counts) == 7


@pytest.mark.parametrize("line", [None, pytest.param(minisat.COMMAND, marks=needs_minisat)])
@pytest.mark.parametrize("guess", [1e-9, 1e-3])
def test_the_outcome_depends_on_the_budget_and_not_on_the_machines_speed(line, guess, tmp_path):
    setting = (0.99, 0.999, False, 100, 5)
    if line:
        write_dimacs(HARD, tmp_path / "a.cnf")
        command = ["minisat", *SPACE.flags(setting), tmp_path / "a.cnf"]
        output = subprocess.run(command, capture_output=True).stdout
        needed = int(re.search(rb"conflicts +: (\d+)", output)[1])
    else:
        with loaded("ergo", HARD, minisat.ergo_options(SPACE.named(setting))) as solver:
            solver.solve()
            needed = solver.accum_stats()["conflicts"]
    for budget, status in ((needed, "unsat"), (needed - 1, "censored"), (3000, "censored")):
        runner = Runner(HARD, Tunable.parse(SPACE, line), USUAL.limits, guess)
        counted = runner.run(setting, 0, budget).under(budget)
        assert (counted.status, counted.conflicts) == (status, budget)


def test_the_store_answers_any_budget_that_an_earlier_run_settles(tmp_path):
    file = tmp_path / f"{'0' * 32}-42.cnf"
    write_dimacs(generate("pigeonhole", holes=6), file)
    bench = Bench(Settings(results=tmp_path), 0)

    def run(budget):
        attempt = bench.run(file, SPACE.default, 1, budget)
        return attempt.status, bench.computed

    assert [run(b) for b in (50, 20, 50)] == [("censored", 1)] * 3
    assert [run(b) for b in (10**6, 10**7, 100)] == [("unsat", 2), ("unsat", 2), ("censored", 2)]
    bench.nonce = 1
    assert [run(10**6), run(10**6)] == [("unsat", 3)] * 2


def test_the_surface_is_the_textbook_posterior():
    rng, covariance = np.random.default_rng(0), prior(SPACE)
    trials = [
        {int(p): rng.normal(5 * t) for p in rng.choice(len(covariance), 6, replace=False)}
        for t in range(5)
    ]
    surface = Surface.fitted(covariance, trials, weights := np.linspace(0.5, 1.5, 5))
    places, costs = [p for t in trials for p in t], [c for t in trials for c in t.values()]
    levels = 1e7 * np.kron(np.eye(5), np.ones((6, 6)))  # a flat prior on each trial's own level
    joint = covariance[np.ix_(places, places)] + levels + np.diag(surface.noise / weights.repeat(6))
    gain = covariance[:, places] @ np.linalg.inv(joint)
    np.testing.assert_allclose(surface.mean, gain @ costs, atol=1e-4)
    np.testing.assert_allclose(
        surface.covariance, covariance - gain @ covariance[places], atol=1e-4
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_race_finds_a_planted_optimum_with_a_fifth_of_the_grids_cost(seed):
    rng = np.random.default_rng(seed)
    effects = [
        dict(zip(p.levels, rng.normal(0, 0.3, 9), strict=False)) for p in SPACE.parameters.values()
    ]
    truth = {s: sum(e[v] for e, v in zip(effects, s, strict=True)) for s in SPACE.grid}
    sizes, spent = {str(i): 1000 * 1.4**i for i in range(8)}, []

    def run(name, setting, _, budget):
        needed = int(sizes[name] * math.exp(truth[setting] + rng.normal(0, 0.15)))
        attempt = Attempt(budget, "unsat", needed, 1, 1).under(budget)
        spent.append(attempt.conflicts)
        return attempt

    chosen = SPACE.grid[cautious_costs(race(list(sizes), run, USUAL), SPACE).argmin()]
    assert truth[chosen] < min(truth.values()) + 0.15
    assert sum(spent) < 0.2 * USUAL.seeds * sum(sizes.values()) * np.exp(list(truth.values())).sum()


def members_around(centre, family, count, rng):
    names = feature_names(["satzilla-base", "graph"])
    rows = rng.normal(centre, 0.1, (count, len(names)))
    return [
        Member(f"{family}{i}", family, "train", values=dict(zip(names, row, strict=True)))
        for i, row in enumerate(rows)
    ]


def test_our_model_never_averages_two_good_settings_into_a_bad_one():
    rng = np.random.default_rng(0)
    groups = [members_around(c, f, 10, rng) for c, f in ((0, "a"), (0, "b"), (5, "c"))]
    low, high, other = (SPACE.grid.index((v, 0.999, True, 10, 2)) for v in (0.85, 0.999, 0.99))
    costs = np.ones((3, len(SPACE.grid)))
    costs[0, [low, high]], costs[1, [low, high]], costs[2, other] = (-1, -0.8), (-0.8, -1), -1
    new = members_around(0, "x", 6, rng) + members_around(5, "y", 1, rng)
    tuner = fitting.fit_tuner(groups, costs, USUAL, Settings())
    *ours, last = tuner.choose(matrix(new, USUAL.feature_sets))
    assert set(ours) <= {SPACE.grid[low], SPACE.grid[high]} and last == SPACE.grid[other]
    assert tuner.choose(np.nan * matrix(new[-1:], USUAL.feature_sets)) == [SPACE.grid[tuner.fixed]]
    by_instance = {m.instance: row for group, row in zip(groups, costs, strict=True) for m in group}
    training = [member for group in groups for member in group]
    theirs = fitting.paper_choices(training, by_instance, new, SPACE, 0)
    assert all(0.86 < setting[0] < 0.99 for setting in theirs[:-1])


def test_formulas_without_families_race_in_clusters():
    rng = np.random.default_rng(0)
    members = members_around(0, "x", 6, rng) + members_around(5, "x", 6, rng)
    found = races(members, USUAL.feature_sets)
    assert sorted(sorted(map(members.index, race)) for race in found) == [
        [*range(6)],
        [*range(6, 12)],
    ]


def test_the_largest_are_held_out_and_no_copy_leaks():
    sizes = {"a": 1, "b": 4, "c": 3, "d": 2, "e": 1}
    members = [
        Member(name, "f", None, values={"clauses": n, "gbd_hash": str(n)})
        for name, n in sizes.items()
    ]
    members.append(Member("x", "f", None, "refused"))
    found = [member.split for member in split(members, 0.3)]
    assert found == ["train", "test", "train", "train", "copy", None]


def test_scores_weight_families_equally_and_keep_censored_runs():
    costs = {"a1": (99, 24), "a2": (399, 99), "a3": (799, 199), "b1": (9, 999)}
    runs = pd.DataFrame(
        [
            (name, "test", setting, 0, "censored" if cost == 999 else "sat", cost, 1.0)
            for name, pair in costs.items()
            for setting, cost in zip("DT", pair, strict=True)
        ],
        columns=["instance", "purpose", "setting", "seed", "status", "conflicts", "cpu_seconds"],
    )
    choices = pd.DataFrame(
        [(name, *pick) for name in costs for pick in (("default", "D", 0), ("ours", "T", 1))],
        columns=["instance", "method", "setting", "feature_seconds"],
    )
    instances = pd.DataFrame({"instance": list(costs), "family": list("aaab")})
    summary, ratios = scores.compared(scores.chosen(runs, choices, instances), 0)
    gains = ratios[ratios["rival"] == "default"].set_index(["family", "method", "measure"])["gain"]
    assert gains["(all)", "ours", "conflicts"] == pytest.approx(math.sqrt(4 / 100))
    assert gains["(all)", "instance-best", "conflicts"] == pytest.approx(2)
    assert gains["(all)", "ours", "with_features"] == pytest.approx(0.5)
    assert summary.set_index(["family", "method"])["censored"]["(all)", "ours"] == 1
