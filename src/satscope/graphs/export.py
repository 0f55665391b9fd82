"""A formula's graphs as networkx objects."""

import networkx as nx
import numpy as np

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.graphs.incidence import incidence
from satscope.settings import unknown


def to_networkx(formula: Formula, graph: str = "vig", max_clause_length: int = 400) -> nx.Graph:
    """The weighted `vig` or `cvig`. Variable 7 is the node `7`, and the first clause is `"c1"`."""
    if graph not in ("vig", "cvig"):
        raise InputError(unknown("graph", graph, ("vig", "cvig")))
    graphs = incidence(formula, max_clause_length, np.float64)
    result = nx.Graph()
    result.add_nodes_from(range(1, formula.variables + 1), kind="variable")
    rows = graphs.vig if graph == "vig" else graphs.scopes
    names = [i if graph == "vig" else f"c{i}" for i in range(1, len(rows) + 1)]
    if graph == "cvig":
        result.add_nodes_from(names, kind="clause")
    weights = graphs.vig.weights if graph == "vig" else 1 / np.repeat(rows.sizes, rows.sizes)
    owners = np.repeat(np.array(names, object), rows.sizes)
    edges = zip(owners, (rows.items + 1).tolist(), weights.tolist(), strict=True)
    result.add_weighted_edges_from(edges)
    return result
