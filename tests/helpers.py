"""Strategies and plain reference implementations that several test files use."""

import itertools
import subprocess
import sys

import networkx as nx
from hypothesis import strategies as st

from satscope import Formula

PLAIN = "p cnf 5 4\n1 -2 3 0\n-1 4 0\n2 -4 5 0\n-3 -5 0\n"
PLAIN_FORMULA = Formula.from_clauses([[1, -2, 3], [-1, 4], [2, -4, 5], [-3, -5]])


@st.composite
def formulas(draw, max_variables=30, max_clauses=40, max_length=5):
    """Repeats, tautologies, empty clauses and unused variables all occur."""
    variables = draw(st.integers(1, max_variables))
    literal = st.integers(-variables, variables).filter(bool)
    clauses = draw(st.lists(st.lists(literal, max_size=max_length), max_size=max_clauses))
    return Formula.from_clauses(clauses, variables)


def models(formula):
    """Every model, by brute force, as a set of true literals."""
    choices = itertools.product(*((v, -v) for v in range(1, formula.variables + 1)))
    clauses = list(formula)
    return [m for m in map(frozenset, choices) if all(m.intersection(c) for c in clauses)]


def scopes(formula, cap=400):
    distinct = [sorted({abs(literal) for literal in clause}) for clause in formula]
    return [scope if len(scope) <= cap else [] for scope in distinct]


def plain_vig(formula, cap=400):
    graph = nx.empty_graph(range(1, formula.variables + 1))
    for scope in scopes(formula, cap):
        pairs = list(itertools.combinations(scope, 2))
        for u, v in pairs:
            before = graph.get_edge_data(u, v, {"weight": 0})["weight"]
            graph.add_edge(u, v, weight=before + 1 / len(pairs))
    return graph


def plain_cvig(formula, cap=400):
    graph = nx.empty_graph(range(1, formula.variables + 1))
    for number, scope in enumerate(scopes(formula, cap), 1):
        graph.add_node(f"c{number}")
        graph.add_weighted_edges_from((f"c{number}", v, 1 / len(scope)) for v in scope)
    return graph


def satscope(*arguments, **options):
    """Run the command line as a user would."""
    command = [sys.executable, "-m", "satscope", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=280, **options)
    assert "Traceback" not in result.stderr, result.stderr
    return result
