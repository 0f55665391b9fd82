"""The CVIG as one weighted graph, for the algorithms that take any graph."""

import numpy as np

from satscope.csr import Graph, Indices
from satscope.graphs.incidence import Incidence


def whole_cvig(graphs: Incidence) -> Graph:
    """Variables first, then clauses. An edge of a clause with k variables weighs 1/k."""
    scopes, variables = graphs.scopes, len(graphs.vig)
    if 2 * len(scopes.items) >= 2**32:
        raise MemoryError("the CVIG has over 2 billion edges")
    occurrences = scopes.transposed(variables)
    weight = 1 / np.maximum(scopes.sizes, 1).astype(np.float32)
    return Graph(
        np.concatenate((occurrences.starts[:-1], scopes.starts + np.uint32(len(scopes.items)))),
        np.concatenate((occurrences.items + np.uint32(variables), scopes.items)),
        np.concatenate((weight[occurrences.items], np.repeat(weight, scopes.sizes))),
    )


def cvig_modularity(graphs: Incidence, community: Indices) -> float | None:
    """Newman's Q of a partition of `whole_cvig`, in double precision; None without edges."""
    scopes, sizes = graphs.scopes, graphs.scopes.sizes
    if not len(scopes.items):
        return None
    weights = np.repeat(1 / np.maximum(sizes, 1), sizes)
    of_clause, of_variable = community[len(graphs.vig) :], community[scopes.items]
    inside = weights.sum(where=np.repeat(of_clause, sizes) == of_variable)
    count, weight = int(community.max()) + 1, np.count_nonzero(sizes)
    totals = np.bincount(of_variable, weights, count) + np.bincount(of_clause, sizes > 0, count)
    return float(inside / weight - np.square(totals / (2 * weight)).sum())
