import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from helpers import plain_vig
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from satscope.formula.generators import generate
from satscope.formula.generators.dice import Dice

RANDOM_KINDS = {
    "random": {},
    "community": {"communities": 6, "modularity": 0.5},
    "scale-free": {"beta": 1.0},
}
seeds = st.integers(0, 2**63 - 1)


@pytest.mark.parametrize("kind", RANDOM_KINDS)
@given(seed=seeds, variables=st.integers(36, 60), k=st.integers(1, 6), clauses=st.integers(0, 50))
def test_clauses_have_k_distinct_variables(kind, seed, variables, k, clauses):
    sizes = {"variables": variables, "k": k, "clauses": clauses}
    formula = generate(kind, seed=seed, **sizes, **RANDOM_KINDS[kind])
    assert (formula.variables, formula.clauses) == (variables, clauses)
    assert all(len(clause) == len(set(map(abs, clause))) == k for clause in formula)


@pytest.mark.parametrize("kind", ["random", "scale-free"])
def test_a_clause_can_hold_every_variable(kind):
    for clause in generate(kind, variables=100, k=100, clauses=5):
        assert sorted(map(abs, clause)) == list(range(1, 101))


@pytest.mark.parametrize("kind", RANDOM_KINDS)
def test_fewer_clauses_are_a_prefix_of_more(kind):
    longest = generate(kind, seed=3, variables=100, ratio=400, **RANDOM_KINDS[kind])
    for clauses in 1, 426, 20_000:
        shorter = generate(kind, seed=3, variables=100, clauses=clauses, **RANDOM_KINDS[kind])
        assert np.array_equal(shorter.literals, longest.literals[: 3 * clauses])


def test_every_clause_is_equally_likely():
    counts = Counter(map(tuple, generate("random", variables=5, clauses=48_000)))
    assert len(counts) == 5 * 4 * 3 * 8
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("beta", [0.0, 0.37, 1.0])
def test_scale_free_variables_are_drawn_by_weight_without_replacement(beta):
    formula = generate("scale-free", variables=6, clauses=60_000, beta=beta)
    counts = Counter(tuple(map(abs, clause)) for clause in formula)
    share = {v: v**-beta / sum(i**-beta for i in range(1, 7)) for v in range(1, 7)}
    expected = {
        (a, b, c): share[a] * share[b] / (1 - share[a]) * share[c] / (1 - share[a] - share[b])
        for a, b, c in itertools.permutations(share, 3)
    }
    observed = [counts[scope] for scope in expected]
    assert chisquare(observed, [60_000 * p for p in expected.values()]).pvalue > 0.001


@pytest.mark.parametrize(("modularity", "k"), [(0.0, 3), (0.4, 4), (0.8, 3), (0.9, 2)])
def test_planted_communities_have_the_modularity_asked_for(modularity, k):
    formula = generate(
        "community", variables=500, clauses=6000, k=k, communities=10, modularity=modularity
    )
    planted = [range(first, first + 50) for first in range(1, 501, 50)]
    measured = nx.community.modularity(plain_vig(formula), planted)
    assert measured == pytest.approx(modularity, abs=0.02)
    assert {len({(abs(x) - 1) // 50 for x in clause}) for clause in formula} <= {1, k}


def test_communities_of_unequal_size_use_every_variable():
    formula = generate("community", variables=47, communities=5, modularity=0.8, ratio=20)
    assert set(np.abs(formula.literals)) == set(range(1, 48))


@given(seed=seeds, population=st.integers(0, 40), data=st.data())
def test_a_sample_has_no_repeats(seed, population, data):
    count = data.draw(st.integers(0, population))
    sample = Dice(seed).sample(population, count).tolist()
    assert len(sample) == count
    assert sample == sorted(set(sample) & set(range(population)))
