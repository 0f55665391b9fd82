"""One formula in pictures: the data behind `satscope inspect`."""

from collections.abc import Sequence
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from satscope.features import structure
from satscope.features.group import Group
from satscope.features.powerlaw import fit_power_law
from satscope.features.settings import FeatureSettings
from satscope.features.subject import Subject
from satscope.formula.cnf import Formula

MAX_COMMUNITIES = 150
MAX_VARIABLES = 450  # with more, a community is drawn as one node
_MAX_LINKS = 3000
_MATRIX_BINS = 120


@dataclass(frozen=True)
class Portrait:
    nodes: pd.DataFrame  # label, community (0 is the largest), variables, x, y
    links: pd.DataFrame  # x, y, x2, y2, weight, inside
    matrix: pd.DataFrame  # row, row_end, column, column_end, weight
    occurrences: pd.DataFrame  # count, share (with at least that count), fitted
    covers: pd.DataFrame  # graph, radius, circles
    features: pd.DataFrame  # group, name, value, status, estimated

    def tables(self) -> dict[str, pd.DataFrame]:
        return dict(vars(self))


def portray(formula: Formula, groups: Sequence[Group], settings: FeatureSettings) -> Portrait:
    subject = Subject(formula, settings)
    curves = [
        (graph, radius, circles)
        for graph, curve in structure.curves(subject).items()
        for radius, circles in enumerate(curve, 1)
    ]
    return Portrait(
        *_communities(subject),
        _occurrences(subject),
        pd.DataFrame(curves, columns=["graph", "radius", "circles"]),
        _features(subject, groups),
    )


def _features(subject: Subject, groups: Sequence[Group]) -> pd.DataFrame:
    rows = []
    for group in groups:
        values = group.measure(subject)
        status, estimated = values[f"{group.name}_status"], values.get(f"{group.name}_estimated")
        rows += [
            (group.name, name, values[name], status, bool(estimated))
            for name in (*group.features, *group.details)
            if not name.endswith("_estimated")
        ]
    columns = ["group", "name", "value", "status", "estimated"]
    return pd.DataFrame(rows, columns=columns, dtype=object)


def _occurrences(subject: Subject) -> pd.DataFrame:
    counts = structure.occurrences(subject.formula)
    distinct, frequency = np.unique(counts[counts > 0], return_counts=True)
    share = np.cumsum(frequency[::-1])[::-1] / max(1, len(counts))
    fitted = np.full(len(share), np.nan)
    if fit := fit_power_law(counts, subject.settings.structure.xmin_candidates):
        tail = distinct >= fit.xmin
        fitted[tail] = share[tail][0] * fit.tail(distinct[tail].astype(np.float64))
    return pd.DataFrame({"count": distinct, "share": share, "fitted": fitted})


def _communities(subject: Subject) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    vig = subject.graphs.vig
    linked = np.flatnonzero(vig.sizes)
    if not len(linked):
        return pd.DataFrame(), pd.DataFrame(), pd.DataFrame()
    weights = sparse.csr_array((vig.weights, vig.items, vig.starts), shape=(len(vig), len(vig)))
    labels = subject.communities[0][linked]
    rank = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
    ordered, community = linked[np.argsort(rank, kind="stable")], np.sort(rank)

    if len(ordered) <= MAX_VARIABLES:
        names = [f"variable {v + 1}" for v in ordered]
        nodes = pd.DataFrame({"label": names, "community": community, "variables": 1})
        drawn = _merged(weights, ordered, np.arange(len(ordered)))
    else:
        shown = community < MAX_COMMUNITIES
        sizes = np.bincount(community[shown])
        names = [f"community {c + 1}" for c in range(len(sizes))]
        nodes = pd.DataFrame({"label": names, "community": range(len(sizes)), "variables": sizes})
        drawn = _merged(weights, ordered[shown], community[shown])
    return *_layout(nodes, drawn, subject.settings.seed), _matrix(weights, ordered)


def _merged(
    weights: sparse.csr_array, variables: NDArray[np.intp], parts: NDArray[np.intp]
) -> sparse.coo_array:
    """The weight between each two parts, where `variables[i]` is in `parts[i]`."""
    ones = np.ones(len(parts), np.float32)
    member = sparse.csr_array((ones, (variables, parts)), shape=(weights.shape[0], parts[-1] + 1))
    return (member.T.tocsr() @ weights @ member).tocoo()


def _layout(
    nodes: pd.DataFrame, weights: sparse.coo_array, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Springs, which pull harder inside a community. Only the heaviest links are drawn."""
    upper = sparse.triu(weights, 1)
    links = pd.DataFrame({"u": upper.row, "v": upper.col, "weight": upper.data})
    community = nodes["community"].to_numpy()
    links["inside"] = community[links["u"]] == community[links["v"]]
    pull = np.sqrt(links["weight"] / links["weight"].max()) * np.where(links["inside"], 4, 1)
    graph = nx.empty_graph(len(nodes))
    graph.add_weighted_edges_from(zip(links["u"], links["v"], pull, strict=True))
    start = nx.spectral_layout(graph) if nx.is_connected(graph) and len(graph) > 3 else None
    jitter = np.random.default_rng(seed).normal(0, 0.01, (len(nodes), 2))
    start = start and {node: point + jitter[node] for node, point in start.items()}
    points = np.array(list(nx.spring_layout(graph, pos=start, iterations=100, seed=seed).values()))
    links = links.nlargest(_MAX_LINKS, "weight")
    links[["x", "y", "x2", "y2"]] = np.hstack((points[links["u"]], points[links["v"]]))
    return nodes.assign(x=points[:, 0], y=points[:, 1]), links.drop(columns=["u", "v"])


def _matrix(weights: sparse.csr_array, ordered: NDArray[np.intp]) -> pd.DataFrame:
    width = -(-len(ordered) // _MATRIX_BINS)
    cells = _merged(weights, ordered, np.arange(len(ordered)) // width)
    rows = pd.DataFrame({"row": cells.row, "column": cells.col}).astype(np.int64) * width
    ends = (rows + width).clip(upper=len(ordered)).add_suffix("_end")
    return rows.join(ends).assign(weight=cells.data)
