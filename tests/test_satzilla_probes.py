import itertools
import math
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import numpy as np
import pytest
from helpers import formulas, plain_vig
from hypothesis import given
from pysat.solvers import Solver
from scipy.optimize import linprog

from satscope import Formula
from satscope.features.extract import measure, sample_formula
from satscope.features.satzilla.probes import GROUPS
from satscope.features.settings import FeatureSettings
from satscope.features.subject import Subject
from satscope.solvers.cdcl import learning
from satscope.solvers.descents import descents
from satscope.solvers.dives import greedy_dive, random_dives
from satscope.solvers.surveys import survey

FEATURES = [name for group in GROUPS for name in group.features]
PLENTY = 10**9
seeds = pytest.mark.parametrize("seed", range(8))


def drawn(seed, variables, clauses, lengths=(2, 3, 3, 4)):
    """A random formula, reduced, so that the oracles see the numbers that the probes see."""
    dice = random.Random(seed)
    scopes = [dice.sample(range(1, variables + 1), dice.choice(lengths)) for _ in range(clauses)]
    rows = [[v * dice.choice((1, -1)) for v in scope] for scope in scopes]
    return Subject(Formula.from_clauses(rows), FeatureSettings()).reduced


def probed(formula, *names, **settings):
    groups = [group for group in GROUPS if group.name in names or not names]
    values = measure(formula, groups, FeatureSettings(**settings))
    return {name: value for name, value in values.items() if not name.endswith("_seconds")}


def decided(clauses, literal):
    """The clauses left after setting `literal` and propagating, or None at a conflict."""
    while literal:
        clauses = [[x for x in c if x != -literal] for c in clauses if literal not in c]
        if not all(clauses):
            return None
        literal = next((c[0] for c in clauses if len(c) == 1), 0)
    return clauses


def left(clauses):
    return {abs(literal) for clause in clauses for literal in clause}


def test_the_groups_have_satzillas_columns():
    assert [len(group.features) for group in GROUPS] == [5, 18, 18, 5, 6, 11, 11, 2]
    assert {"LPSLack-min", "cl-size-q25", "gsat_FirstLocalMinStep_Q.10"} < set(FEATURES)
    assert set(probed(sample_formula())) <= {name for group in GROUPS for name in group.columns()}


@seeds
def test_diameter_is_eccentricity_plus_one(seed):
    formula = drawn(seed, 60, 20 + 8 * seed, (2, 2, 3)).formula
    graph = plain_vig(formula)
    parts = [nx.eccentricity(graph.subgraph(part)) for part in nx.connected_components(graph)]
    depths = [1 + distance for part in parts for distance in part.values()]
    values = probed(formula, "diameter")
    assert values["DIAMETER-mean"] == pytest.approx(np.mean(depths))
    assert (values["DIAMETER-min"], values["DIAMETER-max"]) == (min(depths), max(depths))
    assert values["diameter_estimated"] is False


def test_a_sampled_diameter_is_close_and_says_so():
    values = probed(Formula.from_clauses([[v, -v - 1] for v in range(1, 2000)]), "diameter")
    assert values["diameter_estimated"] is True
    assert values["DIAMETER-mean"] == pytest.approx(1500.5, rel=0.02)


@pytest.mark.parametrize("seed", range(20))
def test_cdcl_answers_like_minisat_and_learns_only_what_follows(seed):
    reduced = drawn(seed, 60, 270, (2, 6, *[3] * 18))
    learnt = learning(reduced.index, 10_000, PLENTY)
    codes = learnt.clauses.items.astype(int)
    lemmas = Formula.from_lengths((codes // 2 + 1) * (1 - codes % 2 * 2), learnt.clauses.sizes)
    known = list(reduced.formula)
    for lemma in lemmas:
        units = [[-literal] for literal in lemma]
        assert decided(known + units, units[0][0]) is None
        known.append(lemma)
    with Solver(name="minisat22", bootstrap_with=reduced.formula) as solver:
        assert learnt.satisfiable is solver.solve()


def test_cdcl_stops_at_either_budget_on_a_prefix_of_the_same_search():
    index = drawn(0, 300, 1280, (3,)).index
    long, short = learning(index, 500, PLENTY), learning(index, 500, 50_000)
    assert len(long.clauses) == 500 > len(short.clauses) > 0
    assert long.satisfiable is short.satisfiable is None
    assert long.restarts[-1] > 0
    assert np.array_equal(short.clauses.sizes, long.clauses.sizes[: len(short.clauses)])


@seeds
def test_surveys_match_the_rule_applied_clause_by_clause(seed):
    reduced = drawn(seed, 20, 25 + 8 * seed)
    clauses, variables = list(reduced.formula), range(1, reduced.formula.variables + 1)
    start = np.random.default_rng(seed).random((len(variables), 2)) / 2
    forced = {sign * v: start[v - 1, int(sign < 0)] for v in variables for sign in (1, -1)}
    for v in [*variables] * 6:
        needs = {
            x: [math.prod(forced[-y] for y in c if y != x) for c in clauses if x in c]
            for x in (v, -v)
        }
        spared = {x: math.prod(1 - need for need in needs[x]) for x in needs}
        weights = {
            x: bool(needs[x]) * (len(needs[-x]) * spared[-x] + len(needs[x]) * (1 - spared[x]))
            for x in needs
        }
        free = len(needs[v] + needs[-v]) * spared[v] * spared[-v]
        forced |= {x: weight / (sum(weights.values()) + free) for x, weight in weights.items()}
    expected = np.array([[forced[v], forced[-v]] for v in variables])
    assert survey(reduced.index, start, 6)[0] == pytest.approx(expected, abs=1e-6)


@seeds
def test_the_greedy_dive_matches_plain_look_ahead(seed):
    reduced = drawn(seed, 80, 90, (2, 3, 3, 3, 4, 4, 5))
    clauses, expected = list(reduced.formula), []
    while clauses:
        binary = Counter(abs(x) for clause in clauses if len(clause) == 2 for x in clause)
        ranked = sorted(left(clauses), key=lambda v: (-binary[v], v))[:10]
        outcomes = [decided(clauses, sign * v) for v in ranked for sign in (1, -1)]
        if None in outcomes:  # what is gone at a conflict depends on the order of propagation
            break
        clauses = min(outcomes, key=lambda rest: len(left(rest)))
        expected.append(reduced.formula.variables - len(left(clauses)))
    gone, complete = greedy_dive(reduced.index, 256, PLENTY)
    assert complete
    assert expected
    assert gone[: len(expected)] == expected


def test_unit_probes_count_what_decisions_imply():
    pairs = [[sign * v, -sign * (v + 1)] for v in range(1, 200, 2) for sign in (1, -1)]
    values = probed(Formula.from_clauses(pairs), "unit")
    shares = [values[f"vars-reduced-depth-{depth}"] for depth in (1, 4, 16, 64, 256)]
    assert shares == [1 / 200, 4 / 200, 16 / 200, 64 / 200, 100 / 200]


def test_the_tree_estimate_matches_the_exact_expectation():
    # Any decision on 1 or 2 ends in a conflict with both gone; one on another pair removes it.
    core = [[a, b] for a in (1, -1) for b in (2, -2)]
    pairs = [[sign * v, sign * (v + 1)] for v in (3, 5, 7) for sign in (1, -1)]
    depths = [2 + 2 * order.index(0) for order in itertools.permutations(range(4))]
    values = probed(Formula.from_clauses(core + pairs), "lobjois")
    assert values["lobjois-mean-depth-over-vars"] == pytest.approx(np.mean(depths) / 8, rel=0.02)
    nodes = np.mean([2**depth for depth in depths])
    assert 2 ** (8 * values["lobjois-log-num-nodes-over-vars"]) == pytest.approx(nodes, rel=0.04)


def test_a_dive_that_cannot_fail_removes_every_variable():
    chain = Formula.from_clauses([[v, v + 1, v + 2] for v in range(1, 49)])
    index = Subject(chain, FeatureSettings()).reduced.index
    assert random_dives(index, 0, 100, PLENTY).tolist() == [50] * 100


@seeds
def test_the_lp_optimum_matches_enumeration(seed):
    formula = drawn(seed, 6, 14, (2,)).formula  # the vertices of 2-CNF are half-integral
    sums = (
        [sum(x[v - 1] if v > 0 else 1 - x[-v - 1] for v in clause) for clause in formula]
        for x in itertools.product((0, 0.5, 1), repeat=formula.variables)
    )
    best = max(sum(row) for row in sums if min(row) >= 1) - (formula.literals < 0).sum()
    values = probed(formula, "lp")
    assert values["LP_OBJ"] == pytest.approx(best / formula.clauses)
    assert values["LPSLack-mean"] == pytest.approx((1 - values["lpIntRatio"]) / 2)


def test_the_lp_is_skipped_past_its_budget():
    values = probed(drawn(0, 50, 200).formula, "lp", feature_effort=0.001)
    assert values.pop("lp_status") == "skipped"
    assert set(values.values()) == {None}


@pytest.mark.filterwarnings("ignore:Unrecognized options")
def test_the_lp_runs_after_the_callers_own_parallel_model():
    def after():
        assert linprog([1], bounds=(0, 1), options={"threads": 2}).success
        return probed(sample_formula(), "lp")

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(after).result() == probed(sample_formula(), "lp")


@pytest.mark.parametrize("saps", [False, True])
def test_first_minima_match_exact_greedy_descent(saps):
    reduced = drawn(1, 8, 45)
    clauses = list(reduced.formula)
    energy = {
        state: sum(not any(state[abs(x) - 1] * x > 0 for x in clause) for clause in clauses)
        for state in itertools.product((1, -1), repeat=8)
    }
    expected = {}  # from each state: the mean energy of the first minimum, and the steps to it
    for state in sorted(energy, key=energy.get):
        near = [(*state[:v], -state[v], *state[v + 1 :]) for v in range(8)]
        lowest = min(map(energy.get, near))
        onward = [expected[s] for s in near if energy[s] == lowest < energy[state]]
        expected[state] = np.mean(onward, 0) + np.array([0, 1]) if onward else [energy[state], 0]
    runs = descents(reduced.index, saps, 200, 0, 4000, PLENTY)
    means = runs.first_minimum.mean(), runs.first_minimum_step.mean()
    assert means == pytest.approx(np.mean(list(expected.values()), 0), rel=0.03)
    assert runs.start.mean() == pytest.approx(np.mean(list(energy.values())), rel=0.03)
    assert runs.best.min() == min(energy.values())


def test_weights_take_saps_to_models_that_gsat_misses():
    index = drawn(2, 150, 590, (3,)).index
    saps, gsat = (descents(index, weighted, 20_000, 0, 10, PLENTY) for weighted in (True, False))
    assert saps.best.max() == 0 < gsat.best.max()


@given(formulas(max_variables=12))
def test_any_formula_has_finite_values_or_is_solved(formula):
    values = probed(formula, feature_effort=0.01)
    if values["unit_status"] == "solved":
        assert {values[name] for name in FEATURES} == {None}
    else:
        assert all(type(values[name]) is float and math.isfinite(values[name]) for name in FEATURES)


@pytest.mark.parametrize("shape", ["long clauses", "star", "components"])
def test_shapes_that_invite_quadratic_work_have_values(shape):
    v = np.arange(1, 100_001)
    literals, lengths = {
        "long clauses": ([v, -v], [len(v)] * 2),
        "star": (np.c_[v % 2 * 2 - 1, v + 1, -v - 2], [3] * len(v)),
        "components": (v, [2] * (len(v) // 2)),
    }[shape]
    values = probed(Formula.from_lengths(literals, lengths))
    assert all(values[name] is not None for name in FEATURES if name[:2].lower() != "lp")


def test_values_depend_on_the_seed_and_not_on_the_thread():
    formula = drawn(0, 200, 800).formula
    with ThreadPoolExecutor(2) as pool:
        first, again, other = pool.map(lambda seed: probed(formula, seed=seed), (0, 0, 1))
    assert first == again == probed(formula)
    for group in GROUPS:
        if "seed" not in group.settings:
            assert all(first[name] == other[name] for name in group.features)
    assert first["gsat_BestSolution_Mean"] != other["gsat_BestSolution_Mean"]
