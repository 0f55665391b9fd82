import json
import math

import networkx as nx
import numpy as np
import pytest
from helpers import PLAIN, PLAIN_FORMULA, formulas, models, satscope
from hypothesis import given
from scipy.stats import chisquare

from satscope import Formula, InputError, generate, read_dimacs, survey_clusters, write_dimacs
from satscope.formula.simplify import Index, are_models
from satscope.solvers.asat import Asat
from satscope.solvers.walkers import FAIR, Walkers, ballistic_paths

SURVEY = {"enumeration_limit": 0}
ESTIMATE = {"enumeration_limit": 0, "flood_limit": 0}
CLUSTERED = generate("random", variables=50, ratio=4.0, seed=3)


def as_sets(solutions):
    return [frozenset(v if x else -v for v, x in enumerate(row, 1)) for row in solutions.tolist()]


def plain_clusters(formula):
    graph = nx.empty_graph(models(formula))
    graph.add_edges_from((m, m ^ {x, -x}) for m in list(graph) for x in m if m ^ {x, -x} in graph)
    return set(map(frozenset, nx.connected_components(graph)))


def chi_square(samples, solutions):
    counts = np.unique(np.packbits(samples, axis=1), axis=0, return_counts=True)[1]
    result = chisquare(np.pad(counts, (0, solutions - len(counts))))
    return result.statistic / (solutions - 1), result.pvalue


@given(formulas(max_variables=8, max_clauses=16, max_length=4))
def test_enumeration_and_the_survey_find_the_clusters_that_brute_force_does(formula):
    expected = plain_clusters(formula)
    for settings, status in (({}, "exact"), (SURVEY | {"effort": 0.04}, "complete")):
        landscape = survey_clusters(formula, **settings)
        assert landscape.status == (status if expected else "unsatisfiable")
        assert {frozenset(as_sets(c.members)) for c in landscape.clusters} == expected


@given(formulas(max_variables=6, max_clauses=8))
def test_the_check_of_samples_agrees_with_brute_force(formula):
    every = (np.arange(70)[:, None] >> np.arange(formula.variables) & 1).astype(bool)
    expected = models(formula)
    assert are_models(formula, every).tolist() == [row in expected for row in as_sets(every)]


def test_the_walk_at_zero_temperature_is_uniform_on_its_cluster():
    landscape = survey_clusters(generate("random", variables=12, ratio=3, seed=1))
    members = landscape.clusters[0].members
    walkers = Walkers(landscape.index, np.repeat(members[:1], 20_000, axis=0))
    walkers.sweep([FAIR], 3000, seed=0)
    assert set(as_sets(walkers.solutions)) == set(as_sets(members))
    assert chi_square(walkers.solutions, len(members))[1] > 0.001


def test_a_ballistic_path_flips_no_variable_twice():
    # The solutions form the path 100 - 000 - 010 - 011 - 111, whose ends differ in two variables.
    index = Asat(Formula.from_clauses([[2, -3], [-1, -2, 3]])).index
    origins, targets = np.array([[[1, 0, 0], [0, 0, 0]], [[1, 1, 1], [0, 1, 1]]], bool)
    assert ballistic_paths(index, origins, targets).tolist() == [False, True]


def test_the_survey_samples_uniformly_where_asat_does_not():
    solutions = round(math.exp(survey_clusters(CLUSTERED).log_count))
    assert 100 < solutions < 5000
    for settings in (SURVEY, ESTIMATE):
        samples = survey_clusters(CLUSTERED, **settings).sample(10 * solutions)
        assert chi_square(samples, solutions)[0] < 1.2
    asat = Asat(CLUSTERED)
    biased = np.array([asat.search(seed)[1:] > 0 for seed in range(10 * solutions)])
    assert chi_square(biased, solutions)[0] > 3


def test_estimated_sizes_are_near_the_exact_ones():
    exact, estimated = survey_clusters(CLUSTERED), survey_clusters(CLUSTERED, **ESTIMATE)
    size_of = {m: c.log_size for c in exact.clusters for m in as_sets(c.members)}
    assert len(estimated.clusters) > 3
    for cluster in estimated.clusters:
        assert not cluster.exact
        assert cluster.log_size == pytest.approx(size_of[as_sets(cluster.members)[0]], abs=0.1)


def test_a_cluster_far_too_large_to_count():
    formula = Formula.from_clauses([[v, v + 1, v + 2] for v in range(1, 120, 3)], 130)
    landscape = survey_clusters(formula)
    assert (landscape.status, len(landscape.clusters)) == ("complete", 1)
    assert landscape.log_count == pytest.approx(40 * math.log(7) + 10 * math.log(2), abs=0.05)
    assert landscape.sample(5000).mean(axis=0) == pytest.approx(
        [4 / 7] * 120 + [0.5] * 10, abs=0.03
    )
    assert np.array_equal(survey_clusters(formula).sample(5), landscape.sample(5))


def test_the_corpus_files_of_50_variables_are_sampled_uniformly(shared):
    for file in sorted((shared / "corpus/uf50").glob("uf*")):
        formula = read_dimacs(file)
        solutions = round(math.exp(survey_clusters(formula).log_count))
        samples = survey_clusters(formula, **SURVEY).sample(100 * solutions)
        assert solutions == 1 or chi_square(samples, solutions)[1] >= 0.001


def test_sample_prints_models_of_every_declared_variable():
    result = satscope("sample", "-", "--count", 300, input="c ind 1 2 0\n" + PLAIN)
    lines = [list(map(int, line.split())) for line in result.stdout.splitlines()]
    assert (result.returncode, len(lines), {line.pop() for line in lines}) == (0, 300, {0})
    assert set(map(frozenset, lines)) == set(models(PLAIN_FORMULA))
    rows = json.loads(satscope("clusters", "-", "--format", "json", input=PLAIN).stdout)
    sizes = sorted(map(len, plain_clusters(PLAIN_FORMULA)), reverse=True)
    assert [math.exp(row["log_size"]) for row in rows] == pytest.approx(sizes)
    assert sum(row["weight"] for row in rows) == pytest.approx(1)


TWINS = Formula.from_clauses(c for v in range(1, 60, 2) for c in ([v, -v - 1], [-v, v + 1]))


@pytest.mark.parametrize(
    ("formula", "code", "word", "lines"),
    [
        (generate("pigeonhole", holes=4), 20, "unsatisfiable", 0),
        (generate("pigeonhole", holes=12), 3, "budget spent", 0),
        (TWINS, 4, "incomplete", 2),  # a billion solutions, each a cluster
    ],
)
def test_three_ways_to_fall_short_are_told_apart(tmp_path, formula, code, word, lines):
    write_dimacs(formula, tmp_path / "a.cnf")
    options = ["--count", 2, "--effort", 0.01, "--enumeration-limit", 0]
    result = satscope("sample", tmp_path / "a.cnf", *options)
    assert (result.returncode, len(result.stdout.splitlines())) == (code, lines)
    assert result.stderr.splitlines()[-1].startswith(word)


def test_a_formula_past_the_limit_is_refused_at_once():
    with pytest.raises(InputError, match="limit of 100,000"):
        survey_clusters(Formula.from_clauses([[100_001]]))


def test_a_walk_respects_a_long_clause_that_hangs_on_its_last_literals():
    formula = Formula.from_clauses([[-v] for v in range(1, 39)] + [list(range(1, 41))])
    start = np.tile(np.arange(40) >= 38, (512, 1))
    walkers = Walkers(Index.of(formula), start)
    walkers.sweep([FAIR], 20, 0)
    found = {tuple(np.flatnonzero(solution) + 1) for solution in walkers.solutions}
    assert found == {(39,), (40,), (39, 40)}
