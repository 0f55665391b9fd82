import itertools
import math
import statistics

import networkx as nx
import numpy as np
import pytest
from helpers import formulas, plain_cvig, plain_vig
from hypothesis import given
from networkx.algorithms import bipartite

from satscope import Formula, extract_features
from satscope.features import extract
from satscope.features.groups import SETS, groups_of
from satscope.features.settings import FeatureSettings
from satscope.formula.simplify import Index, restricted
from satscope.graphs import clustering
from satscope.graphs.bipartite import cvig_modularity, whole_cvig
from satscope.graphs.distances import components, diameter
from satscope.graphs.incidence import incidence
from satscope.graphs.independent import independent_clauses, independent_nodes
from satscope.graphs.louvain import find_communities, louvain


def features(formula, **settings):
    return extract.measure(formula, SETS["graph"], FeatureSettings.parse(settings))


def mean(values):
    values = list(values)
    return statistics.fmean(values) if values else None


def check(found, **expected):
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def redundancy(graph, nodes):
    return mean(bipartite.node_redundancy(graph, [n for n in nodes if len(graph[n]) > 1]).values())


def clause_graph(formula):
    clauses = [set(c) for c in formula if not any(-literal in c for literal in c)]
    graph = nx.empty_graph(len(clauses))
    for (i, a), (j, b) in itertools.combinations(enumerate(clauses), 2):
        if any(-literal in b for literal in a):
            graph.add_edge(i, j)
    return graph


def longest_distance(graph):
    return max(nx.diameter(graph.subgraph(part)) for part in nx.connected_components(graph))


def windowed(variables, clauses, window, seed=0):
    random = np.random.default_rng(seed)
    chosen = random.integers(variables, size=(clauses, 1))
    chosen = (chosen + random.integers(window, size=(clauses, 3))) % variables + 1
    signs = random.choice([-1, 1], chosen.shape)
    return Formula.from_lengths(chosen * signs, np.full(clauses, 3), variables)


@given(formulas())
def test_the_vig_features_match_networkx(formula):
    graph, found = plain_vig(formula), features(formula)
    sizes = [len(part) for part in nx.connected_components(graph)]
    check(
        found,
        vig_clustering=nx.average_clustering(graph),
        vig_redundancy=redundancy(graph, graph),
        vig_diameter=longest_distance(graph),
        vig_components=sum(size > 1 for size in sizes),
        vig_component_largest=max(sizes) / len(graph),
        vig_isolated=nx.number_of_isolates(graph) / len(graph),
    )
    assert not any(value for name, value in found.items() if name.endswith("_estimated"))
    if graph.size():
        cores = list(nx.core_number(graph).values())
        weights = np.array([weight for *_, weight in graph.edges(data="weight")])
        regular = len({degree for _, degree in graph.degree if degree}) == 1
        check(
            found,
            vig_core_max=max(cores),
            vig_core_mean=mean(cores),
            vig_inner_core=cores.count(max(cores)) / len(cores),
            vig_weight_mean=weights.mean(),
            vig_weight_variation=weights.std() / weights.mean(),
            vig_assortativity=None if regular else nx.degree_assortativity_coefficient(graph),
        )


@given(formulas())
def test_the_cvig_and_clause_graph_features_match_networkx(formula):
    graph, variables = plain_cvig(formula), range(1, formula.variables + 1)
    check(
        features(formula),
        cvig_clustering=bipartite.average_clustering(graph),
        cvig_clustering_variables=bipartite.average_clustering(graph, variables),
        cvig_redundancy=redundancy(graph, graph),
        cvig_redundancy_variables=redundancy(graph, variables),
        clause_graph_clustering=mean(nx.clustering(clause_graph(formula)).values()),
    )


@given(formulas())
def test_the_sets_are_independent_and_maximal(formula):
    graphs = incidence(formula, 400)
    for graph, mask in (
        (plain_vig(formula), independent_nodes(graphs.vig)),
        (plain_cvig(formula), independent_nodes(whole_cvig(graphs))),
        (clause_graph(formula), independent_clauses(Index.of(restricted(formula)))),
    ):
        chosen = {node for node, taken in zip(graph, mask, strict=True) if taken}
        assert all((node in chosen) == chosen.isdisjoint(graph[node]) for node in graph)


@given(formulas())
def test_the_community_features_describe_the_partitions(formula):
    graphs, graph = incidence(formula, 400), plain_cvig(formula)
    if not graphs.vig.items.size:
        return
    labels = louvain(whole_cvig(graphs))
    parts = nx.utils.groups(dict(zip(graph, labels, strict=True))).values()
    assert cvig_modularity(graphs, labels) == pytest.approx(nx.community.modularity(graph, parts))
    vig, (of, _) = plain_vig(formula), find_communities(graphs)
    linked = [v for v in vig if vig[v]]
    sizes = np.unique([of[v - 1] for v in linked], return_counts=True)[1]
    check(
        features(formula),
        cvig_communities=sum(any(graph[node] for node in part) for part in parts),
        vig_communities=len(sizes),
        vig_community_largest=sizes.max() / len(linked),
        bridge_variables=mean(any(of[u - 1] != of[v - 1] for u in vig[v]) for v in linked),
        bridge_clauses=mean(len({of[abs(x) - 1] for x in c}) > 1 for c in formula if c),
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_diameter_is_exact_or_says_that_it_is_a_lower_bound(seed):
    formula = windowed(150, 200, 12, seed)
    vig, truth = incidence(formula, 400).vig, longest_distance(plain_vig(formula))
    full, cut = (diameter(vig, components(vig), budget) for budget in (10**9, 1))
    assert (full.length, full.exact) == (truth, True)
    assert truth / 2 <= cut.length <= truth
    assert cut.length == truth or not cut.exact


def test_estimates_are_marked_repeatable_and_within_two_percent():
    hubs = [[*clause, 1 + i % 2] for i, clause in enumerate(windowed(6000, 12_000, 7))]
    formula = Formula.from_clauses(hubs)
    exact = features(formula, feature_effort=100)
    rough, again = features(formula), features(formula)
    for group in ("vig_local", "cvig_local"):
        assert (exact[f"{group}_estimated"], rough[f"{group}_estimated"]) == (False, True)
    for name in ("vig_clustering", "vig_redundancy", "cvig_clustering", "cvig_redundancy"):
        assert rough[name] == again[name] == pytest.approx(exact[name], rel=0.02)


def test_the_main_dimensions_ignore_the_other_components():
    ring = windowed(2000, 6000, 9)
    littered = Formula.from_clauses([*ring, [], *([v, v + 1] for v in range(2001, 3000, 2))], 4000)
    alone, among = extract_features(ring), features(littered)
    check(among, dim_vig_main=alone["dim_vig"], dim_cvig_main=alone["dim_cvig"])


def test_a_path_has_one_dimension_at_long_range():
    path = Formula.from_clauses([v, -v - 1] for v in range(1, 5000))
    assert features(path)["dim_vig_main_long"] == pytest.approx(1, abs=0.05)


def test_the_clause_length_exponent_is_recovered():
    lengths = np.random.default_rng(0).zipf(3, 20_000)
    formula = Formula.from_lengths(np.arange(lengths.sum()) % 999 + 1, lengths)
    assert features(formula)["clause_length_alpha"] == pytest.approx(3, abs=0.2)


@given(formulas(max_variables=4, max_clauses=30, max_length=3))
def test_gates_match_their_definition(formula):
    clauses = [frozenset(c) for c in restricted(formula)]
    outputs = [
        {x for x in c if len(c) > 1 and all({-x, -y} in clauses for y in c - {x})} for c in clauses
    ]
    pairs = list(zip(clauses, outputs, strict=True))
    if clauses:
        check(
            features(formula),
            and_gate_clauses=mean(len(c) > 2 and set() < out < c for c, out in pairs),
            exactly_one_clauses=mean(len(c) > 2 and out == c for c, out in pairs),
            equivalence_clauses=mean(len(c) == 2 and out == c for c, out in pairs),
            defined_variables=len({abs(x) for out in outputs for x in out}) / formula.variables,
            implication_variables=len({abs(x) for c in clauses if len(c) == 2 for x in c})
            / formula.variables,
        )


@pytest.mark.parametrize("length", [3, 4, 5, 6])
def test_only_whole_parity_constraints_count(length):
    every = list(itertools.product(*((v, -v) for v in range(1, length + 1))))
    odd = [c[:: (-1) ** i] for i, c in enumerate(every) if math.prod(c) < 0]
    even = next(c for c in every if math.prod(c) > 0)
    assert features(Formula.from_clauses([*odd, even]))["xor_clauses"] == len(odd) / (len(odd) + 1)
    assert features(Formula.from_clauses([*odd[1:], odd[1], even]))["xor_clauses"] == 0


@pytest.mark.parametrize("effort", [0.001, 1])
@pytest.mark.parametrize(
    "clauses",
    [
        [],
        [[]],
        [[1]] * 5000,
        [[1, -1]],
        [range(1, 5000)],
        [[(-1) ** v, v] for v in range(2, 5000)],
        [[v, v + 1] for v in range(1, 20_000, 2)],
    ],
)
def test_extreme_formulas_give_finite_floats_or_nulls(clauses, effort):
    found = extract_features(Formula.from_clauses(clauses), "graph", feature_effort=effort)
    assert all(v is None or (type(v) is float and math.isfinite(v)) for v in found.values())


def test_no_two_groups_share_a_column():
    names = [name for g in groups_of(["all"]) for name in (*g.features, *g.details)]
    assert len(names) == len(set(names))


def test_the_warm_up_reaches_the_sampling_kernel_too():
    features(extract.sample_formula())
    features(windowed(500, 2000, 20), feature_effort=0.001)
    assert len(clustering._totals.signatures) == 1
