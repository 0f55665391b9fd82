"""The loop, its baselines and its command, against plain reference implementations."""

import itertools
import json
import random
from collections import Counter
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from helpers import formulas, models, satscope
from hypothesis import given, settings
from hypothesis import strategies as st
from pysat.solvers import Minisat22

from satscope import Formula, InputError, decompose, generate, read_dimacs, write_dimacs
from satscope.studies.decomposition.baselines import asat_within, cdcl_from, greedy
from satscope.studies.decomposition.distribution import distribution

LOOPS = st.builds(
    lambda place, rest: place | rest,
    st.sampled_from(
        [
            {"neighbourhood": "louvain"},
            *({"neighbourhood": "hamming", "radius": radius} for radius in (1, 2)),
            *({"neighbourhood": "euclidean", "radius": radius} for radius in (0, 3)),
        ]
    ),
    st.fixed_dictionaries(
        {
            "density": st.sampled_from([0, 1, 2]),
            "simplify": st.booleans(),
            "unit_propagation": st.booleans(),
            "dpll_limit": st.sampled_from([1, 12]),
            "max_clause_length": st.sampled_from([3, 400]),
        }
    ),
)


def false_clauses(formula, literals):
    true = set(literals)
    return sum(true.isdisjoint(clause) for clause in formula)


def signed(values):
    return (values * np.arange(len(values)))[1:].tolist()


def random_clauses(rng, variables, count, lengths):
    chosen = (rng.sample(range(1, variables + 1), rng.choice(lengths)) for _ in range(count))
    return [{v * rng.choice((-1, 1)) for v in scope} for scope in chosen]


def substituted(clauses, literals):
    left = (clause - {-each for each in literals} for clause in clauses if not clause & literals)
    return list(left)


def expected_false(clauses):
    return sum(Fraction(1, 2 ** len(clause)) for clause in clauses)


def replay(clauses, true, is_near, factor):
    """The paper's loop on sets. It checks that `true` is optimal on each cluster, and follows."""
    sizes, noise, alone = [], set(), 0
    while clauses := [clause for clause in clauses if clause]:
        scopes = [set(map(abs, clause)) for clause in clauses]
        counts = Counter(v for scope in scopes for v in scope)
        density = {v: sum(len(scope) - 1 for scope in scopes if v in scope) for v in counts}
        sparse = {v for v in counts if density[v] * len(counts) < factor * sum(density.values())}
        centre = min(counts, key=lambda v: (v in noise, -counts[v], v))
        cluster = {centre}
        if centre in noise:
            alone += 1
        elif centre in sparse:
            noise.add(centre)
            continue
        else:
            shared = Counter(v for scope in scopes if centre in scope for v in scope - {centre})
            near = {v for v in shared if is_near(abs(v - centre), shared[v])}
            noise |= near & sparse
            cluster |= near - noise
            sizes.append(len(cluster))
        choices = itertools.product(*((v, -v) for v in cluster))
        best = min(expected_false(substituted(clauses, set(choice))) for choice in choices)
        clauses = substituted(clauses, {each for each in true if abs(each) in cluster})
        assert expected_false(clauses) == best
    return len(sizes), max(sizes, default=0), sum(sizes), alone


@pytest.mark.parametrize("density", [0, 1])
@pytest.mark.parametrize(
    ("neighbourhood", "radius", "is_near"),
    [
        ("hamming", 1, lambda gap, shared: True),
        ("hamming", 2, lambda gap, shared: shared >= 2),
        ("euclidean", 3, lambda gap, shared: gap <= 3),
    ],
)
def test_the_loop_grows_the_papers_clusters_and_solves_each_optimally(
    neighbourhood, radius, is_near, density
):
    options = {"neighbourhood": neighbourhood, "radius": radius, "density": density}
    for seed in range(12):
        clauses = random_clauses(random.Random(seed), 16, 26, (1, 2, 2, 2, 3))
        formula = Formula.from_clauses(clauses)
        found = decompose(formula, unit_propagation=False, dpll_limit=30, **options)
        counted = found.clusters, found.largest_cluster, found.clustered_variables
        assert (*counted, found.noise_variables) == replay(
            clauses, found.assignment, is_near, density
        )


@given(formulas(), LOOPS, st.integers(0, 9))
def test_the_score_is_a_recount_and_only_a_model_is_called_one(formula, options, seed):
    found = decompose(formula, seed=seed, **options)
    assert list(map(abs, found.assignment)) == list(range(1, formula.variables + 1))
    false = false_clauses(formula, found.assignment)
    assert found.unsatisfied == false
    assert found.satisfied_fraction == pytest.approx(1 - false / max(1, formula.clauses))
    assert (found.status, found.model) == (
        ("unknown", None) if false else ("sat", found.assignment)
    )
    assert found.assignment == decompose(formula, seed=seed, **options).assignment


@pytest.mark.parametrize("dpll_limit", [30, 1])
def test_both_solvers_reach_the_maxsat_optimum_of_a_single_cluster(dpll_limit):
    for seed in range(15):
        clauses = [set(range(1, 9)), *random_clauses(random.Random(seed), 8, 50, (1, 2, 3))]
        formula = Formula.from_clauses(clauses)
        found = decompose(formula, dpll_limit=dpll_limit, bees=3, bee_rounds=100, seed=seed)
        choices = itertools.product(*((v, -v) for v in range(1, 9)))
        assert found.unsatisfied == min(false_clauses(clauses, choice) for choice in choices)
        assert (found.clusters, found.bso_clusters) == (1, dpll_limit == 1)


def test_units_propagate_and_simplification_takes_units_and_pure_literals():
    chain = [[-v, v + 1] for v in range(1, 50)]
    for clauses in ([[1], *chain], chain):  # by units, and by pure literals
        found = decompose(Formula.from_clauses(clauses), simplify=True)
        assert (found.status, found.clusters) == ("sat", 0)
    equal = Formula.from_clauses([*chain, *([v, -v - 1] for v in range(1, 50))])
    found = decompose(equal)
    assert (found.status, found.clusters, found.propagated_variables) == ("sat", 1, 47)


def test_louvain_clusters_are_the_communities():
    cliques = nx.disjoint_union_all([nx.complete_graph(5)] * 6).edges
    formula = Formula.from_clauses([[u + 1, v + 1] for u, v in cliques])
    found = decompose(formula, neighbourhood="louvain")
    assert (found.clusters, found.largest_cluster, found.status) == (6, 5, "sat")


def test_a_very_long_clause_links_no_variables():
    numbers = np.arange(1, 100_001)
    formula = Formula.from_lengths([*numbers, *-numbers], [len(numbers), *[1] * len(numbers)])
    found = decompose(formula)
    assert (found.largest_cluster, found.unsatisfied) == (1, 1)


@settings(max_examples=25)
@given(formulas(max_variables=7, max_clauses=25, max_length=3))
def test_completion_agrees_with_brute_force(formula):
    found, expected = decompose(formula, complete=True), models(formula)
    assert found.status == ("sat" if expected else "unsat")
    assert frozenset(found.model) in expected if expected else found.model is None
    assert found.unsatisfied == false_clauses(formula, found.assignment)


def test_completion_repairs_the_loop_and_its_phases_reach_the_solver():
    formula = generate("random", variables=150, clauses=600, seed=1)
    with Minisat22(bootstrap_with=list(formula)) as solver:
        assert solver.solve()
        model = np.sign([0, *solver.get_model()]).astype(np.int8)
    found = decompose(formula, complete=True)
    assert found.loop_unsatisfied > 0 == false_clauses(formula, found.model)
    warm, cold = (cdcl_from(formula, phases, 10**5) for phases in (model, np.abs(model)))
    assert (warm["status"], cold["status"], warm["conflicts"]) == ("sat", "sat", 0)
    assert cold["conflicts"] > 0


def test_a_spent_budget_gives_no_answer():
    formula = generate("pigeonhole", holes=14, shuffle=True)
    found = decompose(formula, complete=True, seconds=0.1)
    assert (found.status, found.model) == ("unknown", None)
    assert "within 0.1 s" in found.message
    run = cdcl_from(formula, found.values, 50)
    assert (run["status"], run["conflicts"]) == ("unknown", 50)


@given(formulas(max_variables=10), st.integers(0, 9))
def test_greedy_sweeps_flip_what_does_no_harm(formula, seed):
    literals = signed(greedy(formula, 0, seed))
    for at in [*range(formula.variables)] * 2:
        flipped = [*literals[:at], -literals[at], *literals[at + 1 :]]
        if false_clauses(formula, flipped) <= false_clauses(formula, literals):
            literals = flipped
    assert signed(greedy(formula, 2, seed)) == literals


def test_asat_gets_its_time_unless_it_is_done():
    hard = asat_within(generate("pigeonhole", holes=5), 0.01)
    assert hard["seconds"] >= 0.01
    assert hard["unsatisfied"] >= 1
    assert asat_within(Formula.from_clauses([[1, 2], [-1], []]), 1000)["unsatisfied"] == 1


def test_a_band_is_dense_and_a_random_formula_uniform():
    band = Formula.from_clauses([[v, -v - 1] for v in range(1, 2000)])
    uniform = generate("random", variables=200, clauses=850, seed=0)
    assert (distribution(band)["kind"], distribution(uniform)["kind"]) == ("dense", "uniform")
    found, numbers = distribution(uniform), sorted(abs(x) for clause in uniform for x in clause)
    assert np.sum(found["cells"]) == len(numbers)
    assert found["median"] == numbers[(len(numbers) - 1) // 2]
    assert distribution(Formula.from_clauses([[]])) == {"cells": []}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"radius": 0}, "at least 1"),
        ({"neighbourhood": "louvain", "radius": 2}, "no radius"),
        ({"radios": 2}, "did you mean 'radius'"),
        ({"seconds": 5}, "needs --complete"),
        ({"complete": True, "seconds": 0}, "above 0"),
        ({"complete": True, "seconds": None}, "seconds: .* number"),
        ({"seed": 1.5}, "seed: .* integer"),
        ({"seed": -1}, "seed: .* equal to 0"),
    ],
)
def test_bad_settings_are_explained(options, cause):
    with pytest.raises(InputError, match=cause):
        decompose(Formula.from_clauses([[1]]), **options)


def test_the_command_saves_the_assignment_that_it_scores(tmp_path):
    formula, file, saved = generate("pigeonhole", holes=4), tmp_path / "a.cnf", tmp_path / "values"
    write_dimacs(formula, file)
    result = satscope("decompose", file, "--complete", "--format", "json", "--assignment", saved)
    (row,) = json.loads(result.stdout)
    *literals, end = map(int, saved.read_text().split())
    assert (result.returncode, row["status"], end) == (0, "unsat", 0)
    assert row["unsatisfied"] == false_clauses(formula, literals) > 0
    assert satscope("decompose", saved, "--assignment", saved).returncode == 2
    assert saved.read_text().endswith(" 0\n")


@pytest.mark.parametrize("number", [1, 2, 7, 13])
def test_the_loop_satisfies_most_of_an_ibm_file(shared, number):
    formula = read_dimacs(shared / f"corpus/bmc-ibm/bmc-ibm-{number}.cnf.xz")
    assert false_clauses(formula, decompose(formula).assignment) <= 0.01 * formula.clauses
    assert distribution(formula)["kind"] == "dense"
