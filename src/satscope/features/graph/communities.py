"""The number and sizes of the communities in the VIG and the CVIG."""

import numpy as np

from satscope.csr import Indices, Rows
from satscope.features.graph.shared import CAP, cvig, share
from satscope.features.group import Group
from satscope.features.subject import Subject, Values
from satscope.graphs.bipartite import cvig_modularity
from satscope.graphs.louvain import louvain


def vig_partition(subject: Subject) -> Values:
    graphs, (community, _) = subject.graphs, subject.communities
    values = _sizes("vig", graphs.vig, community)
    if not len(graphs.vig.items):
        return values
    scopes, sizes = graphs.scopes, graphs.scopes.sizes
    labels, firsts = community[scopes.items], scopes.starts[:-1][sizes > 0]
    crossing = np.minimum.reduceat(labels, firsts) != np.maximum.reduceat(labels, firsts)
    bridge = np.zeros(len(community), np.bool_)
    bridge[scopes.items[np.repeat(crossing, sizes[sizes > 0])]] = True
    return values | {
        "bridge_clauses": share(crossing),
        "bridge_variables": share(bridge[graphs.vig.sizes > 0]),
    }


def cvig_partition(subject: Subject) -> Values:
    graph = cvig(subject)
    community = louvain(graph, subject.settings.seed << 8)
    modularity = cvig_modularity(subject.graphs, community)
    return _sizes("cvig", graph, community) | {"cvig_modularity": modularity}


def _names(prefix: str) -> tuple[str, ...]:
    return f"{prefix}_communities", f"{prefix}_community_largest", f"{prefix}_community_variation"


def _sizes(prefix: str, graph: Rows, community: Indices) -> Values:
    """Isolated nodes belong to no community."""
    sizes = np.bincount(community[graph.sizes > 0])
    sizes = sizes[sizes > 0]
    if not len(sizes):
        return {f"{prefix}_communities": 0.0}
    numbers = len(sizes), sizes.max() / sizes.sum(), sizes.std() / sizes.mean()
    return dict(zip(_names(prefix), map(float, numbers), strict=True))


GROUPS = (
    Group(
        "vig_partition",
        version=2,
        compute=vig_partition,
        features=(*_names("vig"), "bridge_clauses", "bridge_variables"),
        steps=("vig", "louvain"),
        settings=(CAP, "seed"),
    ),
    Group(
        "cvig_partition",
        version=2,
        compute=cvig_partition,
        features=(*_names("cvig"), "cvig_modularity"),
        steps=("vig", "cvig"),
        settings=(CAP, "seed"),
    ),
)
