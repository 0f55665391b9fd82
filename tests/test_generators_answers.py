"""The structured kinds against a solver, with models decoded by the layouts in the manual."""

import itertools
import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pysat.solvers import Solver

from satscope.formula.generators import Recipe, generate
from satscope.formula.generators.circuit import Circuit
from satscope.formula.generators.dice import Dice
from satscope.formula.generators.multipliers import array_sum, partial_products, wallace_sum
from satscope.formula.generators.primes import is_prime, random_prime, random_semiprime

seeds = st.integers(0, 10**6)


def model_of(formula, assumptions=()):
    """The truth values of variables 1, 2, ..., or None."""
    with Solver(name="minisat22", bootstrap_with=list(formula)) as solver:
        return np.array(solver.get_model()) > 0 if solver.solve(assumptions) else None


def solve(kind, **parameters):
    """A model or None, after checking any answer that the recipe claims to know."""
    recipe = Recipe.parse(kind, **parameters)
    model = model_of(recipe.build())
    assert recipe.answer in (None, "unsat" if model is None else "sat")
    return model


def value(bits):
    return sum(int(bit) << place for place, bit in enumerate(bits))


def choices(model, *shape):
    """The one true index along the last axis of the first variables."""
    table = model[: math.prod(shape)].reshape(shape)
    assert (table.sum(axis=-1) == 1).all()
    return table.argmax(axis=-1)


def divisors(number):
    return [d for d in range(2, math.isqrt(number) + 1) if number % d == 0]


@pytest.mark.parametrize(("pigeons", "holes"), list(itertools.product([1, 2, 4, 5], [1, 4, 5])))
def test_pigeons_fit_unless_they_outnumber_the_holes(pigeons, holes):
    model = solve("pigeonhole", pigeons=pigeons, holes=holes)
    assert (model is not None) == (pigeons <= holes)
    if model is not None:
        sits = model.reshape(pigeons, holes)
        assert sits.any(axis=1).all() and sits.sum(axis=0).max() == 1


def test_there_is_one_pigeon_too_many_by_default():
    assert generate("pigeonhole", holes=4) == generate("pigeonhole", holes=4, pigeons=5)
    assert solve("pigeonhole", holes=4) is None


def test_factors_are_found_exactly_for_composite_numbers():
    for number in [*range(2, 140), 251 * 251, 2 * 32749, 65521]:
        model = solve("factorization", number=number)
        assert (model is not None) == bool(divisors(number))
        if model is not None:
            size = number.bit_length()
            split = (size + 1) // 2
            x, y = value(model[:split]), value(model[split : split + size - 1])
            assert x * y == number and min(x, y) > 1


@given(seed=seeds, bits=st.integers(4, 14), prime=st.booleans())
def test_a_seeded_number_has_factors_unless_prime(seed, bits, prime):
    assert (solve("factorization", seed=seed, bits=bits, prime=prime) is None) == prime


@given(seed=seeds, bits=st.integers(4, 24))
def test_seeded_numbers_have_the_size_and_the_factors_asked_for(seed, bits):
    prime, semiprime = random_prime(Dice(seed), bits), random_semiprime(Dice(seed), bits)
    assert prime.bit_length() == semiprime.bit_length() == bits
    assert not divisors(prime)
    assert [d.bit_length() for d in divisors(semiprime)] == [bits // 2]


def test_strong_pseudoprimes_are_composite_and_huge_primes_are_not_vouched_for():
    assert not is_prime(151 * 751 * 28351)
    assert not is_prime(399165290221 * 798330580441)
    assert Recipe.parse("factorization", number=2**61 - 1).answer == "unsat"
    assert Recipe.parse("factorization", number=2**89 - 1).answer is None
    assert Recipe.parse("factorization", number=2**89 + 1).answer == "sat"


@given(seed=seeds, widths=st.tuples(st.integers(2, 12), st.integers(2, 12)), data=st.data())
def test_both_multipliers_multiply(seed, widths, data):
    circuit = Circuit()
    wires = [circuit.inputs(width) for width in widths]
    factors = [data.draw(st.integers(0, 2**width - 1)) for width in widths]
    rows = partial_products(circuit, *wires)
    products = array_sum(circuit, rows), wallace_sum(circuit, rows, Dice(seed))
    fixed = [
        wire if factor >> place & 1 else -wire
        for factor, bits in zip(factors, wires, strict=True)
        for place, wire in enumerate(bits)
    ]
    model = model_of(circuit.formula(), fixed)
    assert [value(model[np.array(bits) - 1]) for bits in products] == [math.prod(factors)] * 2


@given(seed=seeds, bits=st.integers(2, 4), other=st.integers(2, 4), fault=st.integers(0, 4))
def test_multipliers_differ_exactly_where_the_fault_is_triggered(seed, bits, other, fault):
    recipe = Recipe.parse("miter", seed=seed, bits=bits, other_bits=other, fault=fault)
    with Solver(name="minisat22", bootstrap_with=list(recipe.build())) as solver:
        models = sum(1 for _ in solver.enum_models())
    assert models == (2 ** (bits + other - fault) if fault else 0)
    assert recipe.answer == ("sat" if fault else "unsat")


def graph_of(formula, colours):
    ends = ([(-x - 1) // colours for x in clause] for clause in formula if clause[0] < 0)
    return nx.Graph((u, v) for u, v in ends if u != v)


@given(seed=seeds, edges=st.integers(1, 45))
def test_two_colours_suffice_exactly_for_bipartite_graphs(seed, edges):
    parameters = {"seed": seed, "vertices": 10, "degree": edges / 5, "colours": 2}
    graph = graph_of(generate("colouring", **parameters), 2)
    assert graph.number_of_edges() == edges
    assert (solve("colouring", **parameters) is not None) == nx.is_bipartite(graph)


@given(seed=seeds, colours=st.integers(2, 5), degree=st.integers(1, 10))
def test_a_planted_graph_has_a_proper_colouring(seed, colours, degree):
    parameters = {"seed": seed, "vertices": 22, "degree": degree, "colours": colours}
    graph = graph_of(generate("colouring", planted=True, **parameters), colours)
    colour = choices(solve("colouring", planted=True, **parameters), 22, colours)
    assert graph.number_of_edges() == 11 * degree
    assert all(colour[u] != colour[v] for u, v in graph.edges)


@pytest.mark.parametrize("disks", [1, 2, 3, 4])
def test_hanoi_needs_all_its_steps_and_its_plans_are_legal(disks):
    shortest = 2**disks - 1
    assert generate("hanoi", disks=disks) == generate("hanoi", disks=disks, steps=shortest)
    for steps in range(shortest + 4):
        model = solve("hanoi", disks=disks, steps=steps)
        assert (model is not None) == (steps >= shortest)
        if model is not None:
            pegs = choices(model, steps + 1, disks, 3)
            assert (pegs[0] == 0).all() and (pegs[-1] == 2).all()
            for before, after in itertools.pairwise(pegs):
                moved = np.flatnonzero(before != after)
                assert len(moved) <= 1
                assert not any({before[d], after[d]} & set(before[:d]) for d in moved)


def slides(board, size):
    blank = board.index(0)
    for cell, tile in enumerate(board):
        if math.dist(divmod(cell, size), divmod(blank, size)) == 1:
            yield tuple({0: tile, tile: 0}.get(t, t) for t in board)


def distances(size, depth):
    """Breadth-first search from the goal."""
    found = {tuple(range(size * size)): 0}
    for distance in range(depth):
        for board in [board for board, d in found.items() if d == distance]:
            found |= {near: distance + 1 for near in slides(board, size) if near not in found}
    return found


def start_of(size, **parameters):
    units = list(generate("sliding-tile", size=size, steps=0, **parameters))[: size * size]
    return tuple((literal - 1) % size**2 for (literal,) in units)


@pytest.mark.parametrize(("size", "scramble"), [(2, 0), (2, 5), (2, 9), (3, 1), (3, 10), (4, 6)])
def test_tiles_need_as_many_steps_as_breadth_first_search(size, scramble):
    distance = distances(size, scramble)
    for seed in range(3):
        puzzle = {"size": size, "scramble": scramble, "seed": seed}
        start = start_of(**puzzle)
        shortest = distance[start]
        assert not shortest or solve("sliding-tile", steps=shortest - 1, **puzzle) is None
        for steps in {shortest, shortest + 1, scramble}:
            model = solve("sliding-tile", steps=steps, **puzzle)
            plan = list(map(tuple, choices(model, steps + 1, size**2, size**2).tolist()))
            assert plan[0] == start and distance[plan[-1]] == 0
            assert all(b == a or b in slides(a, size) for a, b in itertools.pairwise(plan))


@pytest.mark.parametrize("scramble", range(6))
def test_swapped_tiles_cannot_be_ordered(scramble):
    assert start_of(2, scramble=scramble, unsolvable=True) not in distances(2, 12)
    for size in 2, 3:
        assert solve("sliding-tile", size=size, scramble=scramble, steps=9, unsolvable=True) is None


@given(seed=seeds, steps=st.integers(5, 8))
def test_shuffling_keeps_the_answer(seed, steps):
    assert (solve("hanoi", seed=seed, disks=3, steps=steps, shuffle=True) is None) == (steps < 7)
