from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid
from scipy.stats import lognorm
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import laplacian_kernel, manhattan_distances
from sklearn.tree import DecisionTreeRegressor

from satscope import InputError
from satscope.studies.likeness import Likeness, ranks
from satscope.studies.selection.auto import Auto
from satscope.studies.selection.cost_trees import CostForest, binned
from satscope.studies.selection.evaluation import SELECTORS, evaluate_selectors
from satscope.studies.selection.policy import Policy
from satscope.studies.selection.scenario import Outcome, Scenario, Step
from satscope.studies.selection.schedules import Decisions, simulate
from satscope.studies.selection.slices import PENALTY, SLICES, best_schedule
from satscope.studies.selection.trend import carried_over

CUTOFF = 100.0


def scenario(times, features, step_seconds=(0.1,), presolved=False):
    """A step for each cost, and the features are dealt to the steps in turn."""
    times, count = np.array(times, float), len(step_seconds)
    width = features.shape[1]
    return Scenario(
        tuple("abcd"[: times.shape[1]]),
        Outcome(np.minimum(times, CUTOFF), times < CUTOFF, CUTOFF),
        tuple(f"f{column}" for column in range(width)),
        features,
        tuple(Step(f"s{at}", tuple(range(at, width, count))) for at in range(count)),
        np.tile(np.array(step_seconds, float), (len(times), 1)),
        np.broadcast_to(presolved, (len(times), count)),
        np.zeros(len(times), np.intp),
    )


def planted(rows=150, **options):
    """Three kinds of formula, each solved by one solver and marked by one feature."""
    random = np.random.default_rng(0)
    kinds = np.arange(rows) % 3
    times = np.where(np.eye(3)[kinds], random.uniform(60, 90, (rows, 3)), np.inf)
    features = np.hstack((np.eye(3)[kinds], np.zeros((rows, 2)))) + random.normal(0, 0.1, (rows, 5))
    features[random.random(rows) < 0.1, 4] = np.nan
    return scenario(times, features, **options)


def evaluate(case, names=None, **options):
    folds = np.arange(len(case.groups)) % 5
    return evaluate_selectors(case, folds, names, **options).set_index("selector")


def test_a_schedule_pays_for_the_presolver_the_features_and_each_failed_slice():
    times = [[1, 50], [40, 5], [46, 5], [60, 46], [60, 60]]
    presolved = np.array([[False]] * 4 + [[True]])
    case = scenario(times, np.zeros((5, 1)), [8], presolved)
    outcome = simulate(case, Decisions([[(0, 0.5), (1, 0.5)]] * 5, (0,), presolver=(0, 2)))
    assert outcome.par(10).tolist() == [1, 10 + 40, 10 + 45 + 5, 1000, 10]


def test_stopped_features_cost_the_patience_and_solve_nothing():
    case = scenario([[5], [5], [np.inf]], np.zeros((3, 1)), [8], np.array([[0], [1], [1]], bool))
    for patience, expected in ((3, [3 + 5, 3 + 5, 1000]), (8, [8 + 5, 8, 8])):
        outcome = simulate(case, Decisions([[(0, 1)]] * 3, (0,), patience=patience))
        assert outcome.par(10).tolist() == expected


def test_auto_stops_features_that_outlast_the_cutoff_and_reads_none_of_them():
    case = planted()
    slow = np.arange(150) % 21 == 0
    case.runs.seconds[slow], case.runs.solved[slow] = 20, True
    case = replace(case, step_seconds=np.where(slow, 500, 0.1)[:, None])
    auto = Auto(trees=20).fit(case)
    decided = auto.decide(case.features, case.step_seconds)
    assert simulate(case, decided).solved[slow].all()
    assert not simulate(case, replace(decided, patience=np.inf)).solved[slow].any()
    garbled = np.where(slow[:, None], case.features[::-1], case.features)
    assert auto.decide(garbled, case.step_seconds) == decided


def test_auto_decides_by_the_steps_that_finished_before_the_stop():
    case = planted(step_seconds=[0.1, 0.01])
    case.runs.seconds[:] /= 2
    auto = Auto(trees=20).fit(case)
    assert auto.opening_.steps == (1, 0)
    garbled = case.features.copy()
    garbled[:, case.steps[0].columns] = 0
    late = np.tile([500, 0.01], (150, 1))
    decided = auto.decide(garbled, late)
    assert decided == auto.decide(case.features, late)
    second = np.array([dict(schedule).get(1, 0) > 0.5 for schedule in decided.schedules])
    assert (second == (np.arange(150) % 3 == 1)).all()  # the finished step marks only that kind


def test_a_schedule_is_planned_for_the_time_that_is_left():
    """The first solver solves all in 0.3 cutoffs; the second, half of them at once."""
    times = np.log([[0.3, 0.004], [0.3, 50]] * 10)
    left = np.array([1, 0.05, 1e-9])
    none = np.empty((3, 0))
    plenty, *short = map(dict, Policy(None, times).schedules(none, none > 0, left))
    assert plenty[0] > 0.9
    assert all(shares[1] > 0.5 for shares in short)


def test_every_selector_finds_a_planted_pattern_on_any_number_of_threads():
    scores = evaluate(planted(), threads=2)
    assert list(scores.index) == [*SELECTORS, "single best", "virtual best"]
    assert scores.gap_closed[list(SELECTORS)].between(0.95, 1, inclusive="left").all()
    assert evaluate(planted(), ["auto"]).par10["auto"] == scores.par10["auto"]


def test_with_shuffled_runtimes_no_selector_closes_any_of_the_gap():
    case = planted(240)
    shuffled = case.rows(np.random.default_rng(1).permutation(240)).runs
    scores = evaluate(replace(case, runs=shuffled), threads=2)
    assert (scores.gap_closed[list(SELECTORS)] < 0.12).all()


def test_auto_splits_the_time_where_features_say_nothing():
    times = np.where(np.eye(2)[np.arange(100) % 2], 10, np.inf)
    scores = evaluate(scenario(times, np.ones((100, 1))), ["auto", "forest"])
    assert (scores.solved["auto"], scores.solved["forest"]) == (100, 50)
    assert scores.gain_over_forest_low["auto"] > 0


def test_auto_buys_only_the_steps_that_pay_and_reads_no_others():
    case = planted(step_seconds=[0.1, 45])
    auto = Auto(trees=20).fit(case)
    assert auto.opening_.steps == (0,)
    blinded = case.features.copy()
    blinded[:, case.steps[1].columns] = np.nan
    assert auto.decide(blinded, case.step_seconds) == auto.decide(case.features, case.step_seconds)
    assert Auto().fit(planted(step_seconds=[99])).opening_.steps == ()


@pytest.mark.parametrize("times", [[[1]] * 5, [[np.inf] * 2] * 5, [[1, 2]] * 5, [[0, 0]] * 2])
def test_degenerate_scenarios_get_scores(times):
    scores = evaluate(scenario(times, np.full((len(times), 2), np.nan)))
    assert (scores.solved == scores.solved["virtual best"]).all()


def test_a_misspelt_selector_is_named():
    with pytest.raises(InputError, match="did you mean 'forest'"):
        evaluate(planted(), ["forrest"])


def over_the_best_schedule(seed):
    """The cost of our schedule over that of the best one, by brute force."""
    random = np.random.default_rng(seed)
    log_times, weights = random.normal(-1 - seed % 4 / 2, 2, (30, 3)), random.dirichlet([1] * 30)
    clock = np.linspace(0, 1, 20 * SLICES + 1)[:, None, None]
    running = lognorm.sf(clock, 0.5, scale=np.exp(log_times))
    fails, spent = running[::20], cumulative_trapezoid(running, clock, axis=0, initial=0)[::20]

    def expected(order, slices):
        cost = PENALTY
        for solver, count in reversed(list(zip(order, slices, strict=True))):
            cost = spent[count, :, solver] + fails[count, :, solver] * cost
        return cost @ weights

    order, shares = zip(*best_schedule(log_times, weights, 0.5), strict=True)
    assert sum(shares) == pytest.approx(1)
    a, b = np.triu_indices(SLICES + 1)
    best = min(expected(o, (a, b - a, SLICES - b)).min() for o in permutations(range(3)))
    return expected(order, np.rint(np.multiply(shares, SLICES)).astype(int)) / best


def test_the_descent_mostly_finds_the_best_schedule():
    assert np.quantile([over_the_best_schedule(seed) for seed in range(12)], 0.7) < 1.03


def test_a_quick_solver_goes_first_although_another_is_surer():
    log_times = np.log([[0.1, 0.002]] * 9 + [[0.1, 50]])
    (first, share), (second, _) = best_schedule(log_times, np.full(10, 0.1), 0.3)
    assert (first, second) == (1, 0) and share <= 0.02


def test_likeness_weights_reproduce_scikit_learns_predictions():
    random = np.random.default_rng(0)
    features, new = random.lognormal(0, 3, (2, 80, 4))
    features[::7, 1] = new[::5, 1] = np.nan
    target = random.random(80)
    options = {"splitter": "random", "min_samples_leaf": 3}
    trees = [
        DecisionTreeRegressor(random_state=n, **options).fit(ranks(features, features), target)
        for n in range(5)
    ]
    expected = np.mean([tree.predict(ranks(features, new)) for tree in trees], axis=0)
    assert np.array([*Likeness.grown(features, trees).leaf_shares(new)]) @ target == pytest.approx(
        expected
    )


def test_an_unmeasured_feature_reaches_the_leaves_that_any_of_its_values_would():
    random = np.random.default_rng(0)
    features, new = random.random((60, 4)), random.random(4)
    seen, points = np.array([True, False, True, False]), ranks(features, features)
    tree = DecisionTreeRegressor(splitter="random", min_samples_leaf=2, random_state=0)
    likeness = Likeness.grown(features, [tree.fit(points, random.random(60))])
    hybrids = ranks(features, np.where(seen, new, features))
    (weights,) = likeness.weights(new[None], seen[None])
    assert ((weights > 0) == (tree.apply(hybrids) == tree.apply(points))).all()
    assert 2 < np.count_nonzero(weights) < 60
    assert weights.sum() == pytest.approx(1)


@pytest.mark.parametrize("seed", range(3))
def test_carried_times_are_kernel_ridge_plus_the_misses_of_refitting_without_each_row(seed):
    random = np.random.default_rng(seed)
    points, times = random.random((13, 4)), random.normal(-2, 2, (12, 3))
    kernel = 1 + laplacian_kernel(points, gamma=1 / manhattan_distances(points[:12]).mean())
    mean = times.mean(axis=0)

    def trend(at):
        rows = np.setdiff1d(range(12), at)
        ridge = KernelRidge(alpha=0.3, kernel="precomputed")
        ridge.fit(kernel[np.ix_(rows, rows)], times[rows] - mean)
        return mean + ridge.predict(kernel[np.ix_([at], rows)])[0]

    expected = trend(12) + times - [trend(row) for row in range(12)]
    assert carried_over(points[:12], times, points[12]) == pytest.approx(expected, abs=1e-6)


def test_clusters_split_by_cost_not_by_count():
    """Below 0 the first solver wins most formulas by a little, and loses the rest by a lot."""
    x = np.linspace(-1, 1, 200)[:, None]
    costs = np.where((x < 0) & (np.arange(200)[:, None] % 4 == 0), [100, 0], [0, 1]).astype(float)
    forest = CostForest(trees=50, tried_features=1, min_rows=20, gini=False)
    means = forest.leaf_means(binned(x, x), costs, binned(x, np.array([[-0.5], [0.5]])), seed=0)
    assert means.argmin(axis=1).tolist() == [1, 0]
