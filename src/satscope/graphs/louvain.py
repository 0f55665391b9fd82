"""Communities of the weighted VIG by Louvain folding, and their exact modularity Q.

Blondel, Guillaume, Lambiotte and Lefebvre, "Fast unfolding of communities in large networks".
On the way up, nodes move to the best neighbouring community and communities fold into nodes. On
the way down, each level's nodes move once more, starting from the coarser level's partition.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Graph, Indices, Rows, Weights, grouped
from satscope.graphs.incidence import Incidence
from satscope.kernel import kernel, prefetch

Floats = NDArray[np.float64]

_TOLERANCE = 2e-3  # a level ends once a sweep adds less than this to Q
_SHUFFLE_BLOCK = 4096  # nodes are shuffled within blocks, so that a sweep stays in the cache
_FOLD_ALLOWANCE = 1 << 20  # edge entries that a folded graph may have, however little it shrinks
_ATTEMPTS, _ATTEMPT_ENTRIES = 4, 60_000  # small graphs get more tries, within this many entries
_NONE = np.empty(0, np.uint32)


@dataclass(frozen=True)
class _Level:
    """The units that move together: the graph's own nodes, or `groups` of them.

    Groups stand in for a folded graph that would be nearly as large as the one it came from.
    """

    graph: Graph
    groups: Rows | None
    strength: Floats  # each unit's weighted degree, the edges inside it included


def find_communities(graphs: Incidence, seed: int = 0) -> tuple[Indices, float | None]:
    """The best partition found and its Q. On a small graph, one run depends much on its order."""
    attempts = max(1, min(_ATTEMPTS, _ATTEMPT_ENTRIES // (len(graphs.vig.items) + 1)))
    found = (louvain(graphs.vig, (seed * _ATTEMPTS + n) << 8) for n in range(attempts))
    return max(((part, modularity(graphs, part)) for part in found), key=lambda pair: pair[1] or 0)


def louvain(graph: Graph, seed: int = 0) -> Indices:
    """Each node's community, numbered from 0. Isolated nodes, which cannot affect Q, share one."""
    strength = np.empty(len(graph))
    _strengths(graph.starts, graph.weights, strength)
    level = _Level(graph, None, strength)
    below: list[tuple[_Level, Indices]] = []
    while True:
        community = np.arange(len(level.strength), dtype=np.uint32)
        if not below and len(isolated := np.flatnonzero(strength == 0)):
            community[isolated] = isolated[0]
        count = _move(level, community, seed + len(below))
        if count == len(community):
            break
        below.append((level, community))
        level = _fold(level, community, count)
    for depth, (level, parent) in enumerate(reversed(below)):
        community = community[parent]
        if depth:
            _move(level, community, seed + depth)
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


def _move(level: _Level, community: Indices, seed: int) -> int:
    """Improve `community` in place and renumber it from 0; return the number of communities."""
    graph, groups, units = level.graph, level.groups, len(community)
    of_node = community if groups is None else _spread(groups, community)
    order = np.empty(units, np.uint32)
    _shuffle(order, seed)
    _sweep(
        (graph.starts, graph.items, graph.weights),
        (_NONE, _NONE) if groups is None else (groups.starts, groups.items),
        level.strength,
        order,
        community,
        of_node,
        (
            np.zeros(units + 1),
            np.zeros(units + 1, np.float32),
            np.ones(len(graph), np.uint8),
            np.empty(len(graph) if groups is None else len(graph.items), np.uint32),
        ),
    )
    return _renumber(community, order)


def _spread(groups: Rows, values: Indices) -> Indices:
    """Each node's value, given each group's."""
    result = np.empty(len(groups.items), np.uint32)
    result[groups.items] = np.repeat(values, groups.sizes)
    return result


def _fold(level: _Level, community: Indices, count: int) -> _Level:
    graph = level.graph
    strength = np.bincount(community, level.strength, count).astype(np.float64, copy=False)
    of_node = community if level.groups is None else _spread(level.groups, community)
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
    ):
        return _Level(graph, groups, strength)
    return _Level(Graph(starts, neighbours[: starts[-1]], weights[: starts[-1]]), None, strength)


@kernel
def _sweep(
    graph: tuple[Indices, Indices, Weights],
    groups: tuple[Indices, Indices],
    strength: Floats,
    order: Indices,
    community: Indices,
    of_node: Indices,
    scratch: tuple[Floats, Weights, NDArray[np.uint8], Indices],
) -> None:
    """Move units, in `order`, to the community that gains most, until sweeps stop paying.

    After the first sweep only the neighbours of moved units are `active`. Labels are gathered,
    tallied and scored in three loops, since a store whose address waits on a load stalls the rest.
    """
    starts, neighbours, weights = graph
    group_starts, members = groups
    total, link, active, labels = scratch
    units, plain = len(community), len(members) == 0
    weight = 0.0
    for unit in range(units):
        total[community[unit]] += strength[unit]
        weight += strength[unit]
    total[units] = np.inf  # a spare community, never chosen, takes the edges inside a group
    gain = weight
    while 2 * gain > _TOLERANCE * weight:
        gain = 0.0
        for index in range(units):
            unit = order[index]
            first = unit if plain else group_starts[unit]
            last = np.uint32(unit + 1) if plain else group_starts[unit + 1]
            ahead = order[min(index + 3, units - 1)]
            awake = 0
            if plain:
                prefetch(neighbours, starts[ahead])
                prefetch(weights, starts[ahead])
                awake = active[unit]
            else:
                for member in range(first, last):
                    awake |= active[members[member]]
            if not awake:
                continue
            best = home = community[unit]
            if not plain:
                for member in range(first, last):
                    node = members[member]
                    prefetch(neighbours, starts[node])
                    prefetch(neighbours, starts[node] + 16)
                    prefetch(weights, starts[node])
                    prefetch(weights, starts[node] + 16)
                    of_node[node] = units
            count, foreign = 0, False
            for member in range(first, last):
                node = np.uint32(member) if plain else members[member]
                active[node] = 0
                for at in range(starts[node], starts[node + 1]):
                    other = of_node[neighbours[at]]
                    labels[np.uint64(count)] = other
                    foreign |= (other != home) & (other != units)
                    count += 1
            if foreign:
                count = 0
                for member in range(first, last):
                    node = np.uint32(member) if plain else members[member]
                    for at in range(starts[node], starts[node + 1]):
                        link[labels[np.uint64(count)]] += weights[at]
                        count += 1
                share = strength[unit] / weight
                staying = most = link[home] - share * (total[home] - strength[unit])
                for at in range(count):  # a repeated label finds its link spent, and loses
                    other = labels[at]
                    score = link[other] - share * total[other]
                    link[other] = 0
                    best, most = (other, score) if score > most else (best, most)
                gain += most - staying
            if not plain:
                for member in range(first, last):
                    of_node[members[member]] = best
            if best != home:
                community[unit] = best
                total[home] -= strength[unit]
                total[best] += strength[unit]
                count = 0
                for member in range(first, last):
                    node = np.uint32(member) if plain else members[member]
                    for at in range(starts[node], starts[node + 1]):
                        other = labels[np.uint64(count)]
                        active[neighbours[at]] |= (other != best) & (other != units)
                        count += 1


@kernel
def _merge_rows(
    graph: tuple[Indices, Indices, Weights],
    groups: tuple[Indices, Indices],
    of_node: Indices,
    link: Weights,
    folded: tuple[Indices, Indices, Weights],
) -> bool:
    """Write the graph of the groups, or give up once it is on course to pass half the size."""
    starts, neighbours, weights = graph
    group_starts, members = groups
    new_starts, new_neighbours, new_weights = folded
    count, read = 0, np.int64(0)
    for group in range(len(link)):
        if count > read // 2 + _FOLD_ALLOWANCE:
            return False
        for member in range(group_starts[group], group_starts[group + 1]):
            ahead = starts[members[min(member + 4, len(members) - 1)]]
            prefetch(neighbours, ahead)
            prefetch(weights, ahead)
            node = members[member]
            read += np.int64(starts[node + 1] - starts[node])
            for at in range(starts[node], starts[node + 1]):
                other = of_node[neighbours[at]]
                if other != group:
                    if link[other] == 0:
                        new_neighbours[np.uint64(count)] = other
                        count += 1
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
def _shuffle(order: Indices, seed: int) -> None:
    state = np.uint64(seed)
    for index in range(len(order)):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        within = index % _SHUFFLE_BLOCK
        other = index - (np.int64(state >> np.uint64(32)) * (within + 1) >> 32)
        order[index] = order[other]
        order[other] = index


@kernel
def _renumber(community: Indices, names: Indices) -> int:
    count = 0
    for label in range(len(community)):
        names[label] = 0
    for unit in range(len(community)):
        label = community[unit]
        count += names[label] == 0
        names[label] = names[label] if names[label] else count
        community[unit] = names[label] - 1
    return count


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
