"""A formula's graphs as networkx objects."""

from collections.abc import Callable

import networkx as nx
import numpy as np

from satscope.csr import Rows
from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.graphs.incidence import incidence
from satscope.settings import unknown

MAX_EDGES = 50_000_000  # networkx needs some 300 bytes for each


def to_networkx(formula: Formula, graph: str = "vig", max_clause_length: int = 400) -> nx.Graph:
    """The weighted `vig` or `cvig`, or the `cig`. Variable 7 is node `7`; clause 1 is `"c1"`."""
    if graph.lower() not in _GRAPHS:
        raise InputError(unknown("graph", graph, _GRAPHS))
    return _GRAPHS[graph.lower()](formula, max_clause_length)


def _vig(formula: Formula, cap: int) -> nx.Graph:
    vig = incidence(formula, cap, np.float64).vig
    _check_edges(len(vig.items) // 2)
    graph = _nodes(formula.variables, 0)
    graph.add_weighted_edges_from(zip(*_pairs(vig), vig.weights.tolist(), strict=True))
    return graph


def _cvig(formula: Formula, cap: int) -> nx.Graph:
    _check_edges(len(formula.literals))
    scopes, graph = incidence(formula, cap).scopes, _nodes(formula.variables, formula.clauses)
    edges = zip(*_pairs(scopes), np.repeat(scopes.sizes, scopes.sizes).tolist(), strict=True)
    graph.add_weighted_edges_from((f"c{clause}", v, 1 / size) for clause, v, size in edges)
    return graph


def _cig(formula: Formula, cap: int) -> nx.Graph:
    holders: dict[int, list[str]] = {}
    for number, clause in enumerate(formula, 1):
        for literal in set(clause) if len(set(map(abs, clause))) <= cap else ():
            holders.setdefault(literal, []).append(f"c{number}")
    clashes = [(holders[v], holders.get(-v, [])) for v in holders if v > 0]
    _check_edges(sum(len(positive) * len(negative) for positive, negative in clashes))
    graph = _nodes(0, formula.clauses)
    for positive, negative in clashes:
        graph.add_edges_from((a, b) for a in positive for b in negative if a != b)
    return graph


_GRAPHS: dict[str, Callable[[Formula, int], nx.Graph]] = {"vig": _vig, "cvig": _cvig, "cig": _cig}


def _nodes(variables: int, clauses: int) -> nx.Graph:
    graph = nx.Graph()
    graph.add_nodes_from(range(1, variables + 1), kind="variable")
    graph.add_nodes_from((f"c{number}" for number in range(1, clauses + 1)), kind="clause")
    return graph


def _pairs(rows: Rows) -> tuple[list[int], list[int]]:
    """Each entry's row and item, both counted from 1."""
    return np.repeat(np.arange(1, len(rows) + 1), rows.sizes).tolist(), (rows.items + 1).tolist()


def _check_edges(edges: int) -> None:
    if edges > MAX_EDGES:
        raise InputError(f"the graph has up to {edges:,} edges; at most {MAX_EDGES:,} are exported")
