"""Communities of the weighted VIG by Louvain folding, and their exact modularity Q.

Blondel, Guillaume, Lambiotte and Lefebvre, "Fast unfolding of communities in large networks".
On the way up, nodes move to the best neighbouring community and communities fold into nodes. On
the way down, each level's nodes move once more, starting from the coarser level's partition.
That skips the levels of a large graph that folding does not shrink: each costs as much as the last.
"""

import numpy as np
from numpy.typing import NDArray

from satscope.arrays import Floats
from satscope.csr import Graph, Indices, Weights, grouped
from satscope.graphs.incidence import Incidence
from satscope.graphs.moving import Level, move
from satscope.kernel import kernel, prefetch

_FADING = 0.25  # on the way up, the next level takes over once gains fall to this share
_FOLD_ALLOWANCE = 1 << 20  # edge entries that a folded graph may have, however little it shrinks
_ATTEMPTS, _ATTEMPT_ENTRIES = 4, 60_000  # small graphs get more tries, within this many entries


def find_communities(graphs: Incidence, seed: int = 0) -> tuple[Indices, float | None]:
    """The best partition found and its Q. On a small graph, one run depends much on its order."""
    attempts = max(1, min(_ATTEMPTS, _ATTEMPT_ENTRIES // (len(graphs.vig.items) + 1)))
    found = (louvain(graphs.vig, (seed * _ATTEMPTS + n) << 8) for n in range(attempts))
    return max(((part, modularity(graphs, part)) for part in found), key=lambda pair: pair[1] or 0)


def louvain(graph: Graph, seed: int = 0) -> Indices:
    """Each node's community, numbered from 0. Isolated nodes, which cannot affect Q, share one."""
    strength = np.empty(len(graph))
    _strengths(graph.starts, graph.weights, strength)
    level = Level(graph, None, strength)
    below: list[tuple[Level, Indices]] = []
    while True:
        community = np.arange(len(level.strength), dtype=np.uint32)
        if not below and len(isolated := np.flatnonzero(strength == 0)):
            community[isolated] = isolated[0]
        count = move(level, community, seed + len(below), _FADING)
        if count == len(community):
            break
        below.append((level, community))
        level = _fold(level, community, count)
    for depth, (level, parent) in enumerate(reversed(below)):
        community = community[parent]
        if depth and level.groups is None:
            move(level, community, seed + depth)
    return community


def modularity(graphs: Incidence, community: Indices) -> float | None:
    """Newman's Q of a partition, from the clauses in double precision; None without edges."""
    if not len(graphs.vig.items):
        return None
    groups = int(community.max()) + 1
    totals, seen = np.zeros(groups), np.zeros(groups, np.int64)
    inside = _inside_weight(graphs.scopes.starts, graphs.scopes.items, community, totals, seen)
    weight = totals.sum()
    return float(2 * inside / weight - np.square(totals / weight).sum())


def _fold(level: Level, community: Indices, count: int) -> Level:
    graph = level.graph
    strength = np.bincount(community, level.strength, count).astype(np.float64, copy=False)
    of_node = level.by_node(community)
    groups = grouped(of_node, count)
    room = min(len(graph.items), len(graph.items) // 2 + _FOLD_ALLOWANCE) + count + 1
    starts = np.zeros(count + 1, np.uint32)
    neighbours, weights = np.empty(room, np.uint32), np.empty(room, np.float32)
    if not _merge_rows(
        (graph.starts, graph.items, graph.weights),
        (groups.starts, groups.items),
        of_node,
        np.zeros(count, np.float32),
        (starts, neighbours, weights),
        _FOLD_ALLOWANCE,
    ):
        return Level(graph, groups, strength)
    return Level(Graph(starts, neighbours[: starts[-1]], weights[: starts[-1]]), None, strength)


@kernel
def _merge_rows(
    graph: tuple[Indices, Indices, Weights],
    groups: tuple[Indices, Indices],
    of_node: Indices,
    link: Weights,
    folded: tuple[Indices, Indices, Weights],
    allowance: int,
) -> bool:
    """Write the graph of the groups, or give up once it is on course to pass half the size."""
    starts, neighbours, weights = graph
    group_starts, members = groups
    new_starts, new_neighbours, new_weights = folded
    count, read = 0, np.int64(0)
    for group in range(len(link)):
        if count > read // 2 + allowance:
            return False
        for member in range(group_starts[group], group_starts[group + 1]):
            prefetch(starts, members[min(member + 16, len(members) - 1)])
            ahead = starts[members[min(member + 8, len(members) - 1)]]
            for line in (0, 16):
                prefetch(neighbours, ahead + line)
                prefetch(weights, ahead + line)
            node = members[member]
            read += np.int64(starts[node + 1] - starts[node])
            for at in range(starts[node], starts[node + 1]):
                other = of_node[neighbours[at]]
                if other != group:
                    new_neighbours[np.uint64(count)] = other
                    count += link[other] == 0
                    link[other] += weights[at]
        for at in range(new_starts[group], count):
            new_weights[at] = link[new_neighbours[at]]
            link[new_neighbours[at]] = 0
        new_starts[group + 1] = count
    return True


@kernel
def _strengths(starts: Indices, weights: Weights, strength: Floats) -> None:
    for node in range(len(strength)):
        total = 0.0
        for at in range(starts[node], starts[node + 1]):
            total += weights[at]
        strength[node] = total


@kernel
def _inside_weight(
    starts: Indices, scopes: Indices, community: Indices, totals: Floats, seen: NDArray[np.int64]
) -> float:
    """The weight of the edges inside communities; fills `totals` with their strengths."""
    inside = 0.0
    for clause in range(len(starts) - 1):
        begin, end = starts[clause], starts[clause + 1]
        size = np.int64(end - begin)
        if size < 2:
            continue
        home, mixed = community[scopes[begin]], False
        for at in range(begin + 1, end):
            mixed |= community[scopes[at]] != home
        if not mixed:
            inside += 1.0
            totals[home] += 2.0
            continue
        pairs = 0
        for at in range(begin, end):
            label = community[scopes[at]]
            pairs += seen[label]
            seen[label] += 1
            totals[label] += 2.0 / size
        for at in range(begin, end):
            seen[community[scopes[at]]] = 0
        inside += 2.0 * pairs / (size * (size - 1))
    return inside
