import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from helpers import formulas, plain_vig
from hypothesis import given
from pysat.solvers import Solver

from satscope import Formula, extract_features, feature_table, generate, to_networkx
from satscope.formula.simplify import Index, preprocessed, restricted
from satscope.graphs.clause_graph import neighbourhoods

MEANS = ["VG-mean", "CG-mean", "cluster-coeff-mean"]


def plain_cig(formula):
    clauses = list(formula)
    graph = nx.empty_graph(len(clauses))
    pairs = itertools.combinations(range(len(clauses)), 2)
    graph.add_edges_from((i, j) for i, j in pairs if any(-x in clauses[j] for x in clauses[i]))
    return graph


def assert_neighbourhoods_match(formula):
    graph, near = plain_cig(formula), neighbourhoods(Index.of(formula), 10**9, 0)
    assert not near.estimated
    assert near.degrees.tolist() == [degree for _, degree in graph.degree]
    assert near.clustering == pytest.approx(list(nx.clustering(graph).values()))


@given(formulas(max_variables=8))
def test_the_clause_graph_matches_networkx(formula):
    assert_neighbourhoods_match(restricted(formula))


@given(formulas(max_variables=8))
def test_the_exported_clause_graph_follows_its_definition(formula):
    expected = nx.relabel_nodes(plain_cig(formula), lambda clause: f"c{clause + 1}")
    assert nx.utils.edges_equal(to_networkx(formula, "cig").edges, expected.edges)


def test_neighbourhoods_wider_than_a_word_match_networkx():
    assert_neighbourhoods_match(generate("random", variables=8, clauses=200))


def test_the_graph_features_follow_their_definitions():
    formula = generate("random", variables=20, clauses=90)
    values, cig = extract_features(formula, "satzilla-base"), plain_cig(formula)
    assert len(values) == 50
    degrees = np.array([degree for _, degree in plain_vig(formula).degree])
    assert (values["VG-mean"], values["VG-max"]) == pytest.approx(
        (degrees.mean() / 90, degrees.max() / 90)
    )
    densities = [nx.density(nx.ego_graph(cig, clause)) for clause in cig]
    assert values["cluster-coeff-mean"] == pytest.approx(np.mean(densities))


def test_units_repeats_tautologies_and_gaps_are_removed_first():
    core = generate("random", variables=20, clauses=90)
    spread = [[2 * x for x in [*clause, clause[0]]] + [-41] for clause in core]
    padded = Formula.from_clauses([*spread, [41], [41, 2], [3, -3, 4]], 50)
    values, expected = (extract_features(f, "satzilla-base") for f in (padded, core))
    changed = {"nvarsOrig": 50, "nclausesOrig": 93, "reducedVars": 1.5, "reducedClauses": 3 / 90}
    assert values == expected | changed


@pytest.mark.parametrize("clauses", [[], [[]], [[1], [-1, 2]], [[1], [-1]]])
def test_a_formula_that_units_solve_has_only_its_size(clauses):
    values = extract_features(Formula.from_clauses(clauses), "satzilla-base", details=True)
    assert (values["nclausesOrig"], values["nvars"], values["CG-mean"]) == (len(clauses), 0, None)
    assert values["counts_status"] == values["clause_graph_status"] == "solved"


def test_estimates_are_marked_and_close():
    formula = generate("scale-free", variables=300, clauses=6000, k=5, beta=0.7)
    exact = extract_features(formula, "satzilla-base", details=True, feature_effort=100)
    rough = extract_features(formula, "satzilla-base", details=True, feature_effort=0.01)
    assert (exact["clause_graph_estimated"], rough["clause_graph_estimated"]) == (False, True)
    assert [rough[name] for name in MEANS] == pytest.approx(
        [exact[name] for name in MEANS], rel=0.02
    )


def test_graphs_that_would_be_quadratic_are_never_built():
    size = 200_000
    hub = [[(-1) ** v, v] for v in range(2, size + 2)]
    values = extract_features(Formula.from_clauses([*hub, range(2, size + 2)]), "satzilla-base")
    assert values["CG-max"] == pytest.approx(0.5, abs=1e-5)
    assert values["VG-mean"] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(("prime", "satisfiable"), [(True, False), (False, True)])
def test_preprocessing_shrinks_a_formula_and_keeps_its_answer(prime, satisfiable):
    formula = generate("factorization", bits=16, prime=prime)
    with Solver(bootstrap_with=preprocessed(formula)) as solver:
        assert solver.solve() == satisfiable
    plain = extract_features(formula, "satzilla-base")
    small = extract_features(formula, "satzilla-base", satzilla={"preprocess": True})
    assert small["nvars"] < plain["nvars"]
    assert small["nvarsOrig"] == plain["nvarsOrig"]


def test_the_corpus_agrees_with_satzilla(shared):
    reference = pd.read_csv(shared / "reference/satzilla-base.csv")
    files = [shared / "corpus" / path for path in reference.pop("path")]
    ours = feature_table(files, "satzilla-base", details=True, threads=2)
    for column in reference:
        sampled = column.startswith(("CG", "cluster"))
        estimated = ours["clause_graph_estimated" if sampled else "counts_estimated"].astype(bool)
        assert estimated.mean() < 0.25
        exact = ours[column][~estimated].tolist()
        assert exact == pytest.approx(reference[column][~estimated].tolist(), rel=1e-6, abs=1e-9)
        if column in MEANS:
            assert ours[column].tolist() == pytest.approx(reference[column].tolist(), rel=0.02)
