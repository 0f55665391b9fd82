import threading
import time

import networkx as nx
import numpy as np
import pytest
from helpers import plain_vig
from scipy import special

from satscope import extract_features, feature_table, generate, write_dimacs
from satscope.features import extract
from satscope.features.powerlaw import zeta
from satscope.graphs import covering, incidence, louvain, moving
from satscope.threads import cpu_seconds, spread, with_crew

FORMULAS = {
    "random": generate("random", variables=3000),
    "community": generate("community", variables=3000, communities=30, shuffle=True),
    "circuit": generate("factorization", bits=40),
    "long": generate("pigeonhole", holes=30),
}


@pytest.fixture
def all_are_large(monkeypatch):
    for module in (covering, incidence, extract):
        monkeypatch.setattr(module, "WORTH_SPREADING", 0)
    monkeypatch.setattr(incidence, "_PAIRS_A_RUN", 5000)
    monkeypatch.setattr(moving, "LANES_FROM", 0)
    monkeypatch.setattr(moving, "_CACHED_NODES", 512)
    monkeypatch.setattr(louvain, "_FOLD_ALLOWANCE", 1000)


@pytest.mark.parametrize("name", FORMULAS)
def test_no_value_depends_on_the_threads(name, all_are_large, tmp_path):
    alone = extract_features(FORMULAS[name], "all")
    assert extract_features(FORMULAS[name], "all", threads=3) == alone
    write_dimacs(FORMULAS[name], tmp_path / "a.cnf")
    one, two = (feature_table(tmp_path / "a.cnf", threads=n) for n in (1, 2))
    assert one.equals(two) and one["modularity"][0] == alone["modularity"]


@pytest.mark.parametrize("name", FORMULAS)
def test_lanes_find_as_good_a_partition_as_one_sweep(name, request):
    graphs = incidence.incidence(FORMULAS[name], 400)
    usual = louvain.find_communities(graphs)[1]
    request.getfixturevalue("all_are_large")
    community, q = with_crew(2, lambda: louvain.find_communities(graphs))
    parts = [np.flatnonzero(community == label) + 1 for label in np.unique(community)]
    assert q == pytest.approx(nx.community.modularity(plain_vig(FORMULAS[name]), parts))
    assert q > usual - 0.02


def test_help_is_charged_to_the_thread_that_asked_for_it():
    both = threading.Barrier(2, timeout=60)

    def burn(item):
        both.wait()
        start = time.thread_time()
        while time.thread_time() < start + 0.02:
            pass
        return item

    def work():
        start = cpu_seconds()
        return spread(burn, "ab"), cpu_seconds() - start

    results, seconds = with_crew(2, work)
    assert results == ["a", "b"] and seconds >= 0.04


def test_nested_work_ends_and_an_error_reaches_the_caller():
    def table():
        return spread(lambda a: spread(lambda b: a * b, range(5)), range(5))

    assert with_crew(2, table) == np.outer(range(5), range(5)).tolist()
    with pytest.raises(ZeroDivisionError):
        with_crew(3, lambda: spread(lambda n: 1 / n, range(-20, 20)))


@pytest.mark.parametrize("s", [1.01, 1.5, 2, 3.7, 12, 50])
def test_zeta_is_scipys(s):
    x = np.array([[1.0, 2], [24, 1000]])
    np.testing.assert_allclose(zeta(s, x), special.zeta(s, x), rtol=1e-8)
