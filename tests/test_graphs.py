import networkx as nx
import numpy as np
import pytest
from helpers import formulas, plain_cvig, plain_vig
from hypothesis import given
from hypothesis import strategies as st

from satscope import Formula, cover_curves, generate, to_networkx
from satscope.graphs.incidence import incidence
from satscope.graphs.louvain import louvain, modularity


def burn_by_definition(graph, max_radius):
    order = sorted(graph, key=lambda node: -graph.degree(node))
    curve = []
    for radius in range(1, max_radius + 1):
        burnt, centres = set(), 0
        for node in order:
            if node not in burnt:
                centres += 1
                burnt |= set(nx.single_source_shortest_path_length(graph, node, radius - 1))
        curve.append(centres)
        if centres == nx.number_connected_components(graph):
            break
    return curve


def weights(graph):
    return {frozenset((u, v)): weight for u, v, weight in graph.edges(data="weight")}


def parts(community):
    return [set(np.flatnonzero(community == label) + 1) for label in np.unique(community)]


def sparse_formula(seed, variables=300):
    """Mostly local clauses, so that distances are long and circles overlap."""
    random = np.random.default_rng(seed)
    centres = random.integers(0, variables, variables)
    return Formula.from_clauses(
        ((centre + random.integers(0, 12, random.integers(1, 5))) % variables + 1).tolist()
        for centre in centres
    )


@given(formulas(), st.integers(2, 6))
def test_the_graphs_follow_their_definitions(formula, cap):
    for name, expected in (("vig", plain_vig(formula, cap)), ("cvig", plain_cvig(formula, cap))):
        graph = to_networkx(formula, name, cap)
        assert list(graph) == list(expected)
        assert weights(graph) == pytest.approx(weights(expected))
    assert incidence(formula, cap).components == nx.number_connected_components(
        plain_vig(formula, cap)
    )


def test_long_clauses_grow_the_graph_past_its_first_allocation():
    clauses = [range(first, first + 400) for first in range(1, 4000, 400)]
    graphs = incidence(Formula.from_clauses([*clauses, range(1, 402)]), 400)
    assert set(graphs.vig.sizes) == {399}
    assert (graphs.components, graphs.long_clauses) == (10, 1)
    assert modularity(graphs, louvain(graphs.vig)) == pytest.approx(0.9)


@given(formulas(max_length=4) | st.builds(sparse_formula, st.integers(0, 99)), st.integers(3, 5))
def test_covers_equal_burning_by_the_definition(formula, cap):
    curves = cover_curves(formula, structure={"max_clause_length": cap})
    assert curves["vig"] == burn_by_definition(plain_vig(formula, cap), 15)
    assert curves["cvig"] == burn_by_definition(plain_cvig(formula, cap), 15)


@given(formulas(), st.integers(0, 9))
def test_q_is_the_exact_modularity_of_the_partition(formula, seed):
    graphs, expected = incidence(formula, 400), plain_vig(formula)
    community = louvain(graphs.vig, seed)
    if expected.number_of_edges():
        exact = nx.community.modularity(expected, parts(community))
        assert modularity(graphs, community) == pytest.approx(exact, abs=1e-12)
    else:
        assert modularity(graphs, community) is None


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        for at in range(len(rest) + 1):
            yield [*rest[:at], {items[0]}.union(*rest[at : at + 1]), *rest[at + 1 :]]


@pytest.mark.parametrize("seed", range(8))
def test_louvain_is_near_the_optimum_found_by_brute_force(seed):
    formula = generate("random", variables=7, clauses=7, k=2, seed=seed)
    graph, graphs = plain_vig(formula), incidence(formula, 400)
    best = max(nx.community.modularity(graph, part) for part in partitions(list(graph)))
    assert best - 0.02 <= modularity(graphs, louvain(graphs.vig)) <= best + 1e-12


def test_louvain_keeps_up_with_networkx():
    gains = []
    for formula in map(sparse_formula, range(10)):
        graph, graphs = plain_vig(formula), incidence(formula, 400)
        for *_, edge in graph.edges(data=True):  # networkx can cycle for ever on rounding errors
            edge["weight"] = round(6 * edge["weight"])
        theirs = nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))
        gains.append(modularity(graphs, louvain(graphs.vig)) - theirs)
    assert min(gains) > -0.01
    assert np.mean(gains) > -0.001


def test_a_graph_too_dense_to_fold_still_yields_its_planted_communities():
    random = np.random.default_rng(0)
    blocks, size, clauses = 4, 50_000, 1_200_000
    literals = random.integers(0, blocks, (clauses, 1)) * size + random.integers(
        1, size, (clauses, 3)
    )
    graphs = incidence(Formula.from_lengths(literals, np.full(clauses, 3)), 400)
    assert modularity(graphs, louvain(graphs.vig)) == pytest.approx(1 - 1 / blocks, abs=0.005)
