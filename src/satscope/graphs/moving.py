"""Louvain's local moving: each unit goes to the neighbouring community that raises Q most.

A large graph is swept in two lanes, which two threads can take. Each lane has its own view of the
partition, and learns the other's moves between short stretches, whatever the number of threads.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from satscope.arrays import Floats
from satscope.csr import Graph, Indices, Rows, Weights
from satscope.kernel import kernel, prefetch
from satscope.threads import spread

Flags = NDArray[np.uint8]
Pair = tuple[Indices, Indices]
View = tuple[Indices, Indices, Weights]  # each unit's community, each node's, and the slots

LANES_FROM = 1 << 23  # edge entries
_STRETCHES = 16
_TOLERANCE = 2e-3  # a level ends once a sweep adds less than this to Q
_MOST_SWEEPS = 100  # lanes can undo each other's moves
_SHUFFLE_BLOCK = 4096  # units are shuffled within blocks, so that a sweep stays in the cache
_CACHED_NODES = 1 << 17
_WOKEN = 2  # in `active`, where 1 marks a node that was due before this sweep
_NONE = np.empty(0, np.uint32)
_1, _2 = np.uint64(1), np.uint64(2)


@dataclass(frozen=True)
class Level:
    """The units that move together: the graph's own nodes, or `groups` of them.

    Groups stand in for a folded graph that would be nearly as large as the one it came from.
    """

    graph: Graph
    groups: Rows | None
    strength: Floats  # each unit's weighted degree, the edges inside it included

    def by_node(self, values: Indices) -> Indices:
        """Each node's value, given each unit's."""
        if self.groups is None:
            return values
        result = np.empty(len(self.graph), np.uint32)
        result[self.groups.items] = np.repeat(values, self.groups.sizes)
        return result


def move(level: Level, community: Indices, seed: int, fading: float = 0) -> int:
    """Improve `community` in place and renumber it from 0; return the number of communities.

    Sweeps end when one adds little to Q, or less than `fading` times the best sweep's gain.
    """
    order = np.empty(len(community), np.uint32)
    _shuffle(order, seed)
    best = 0.0
    for gain in islice(_sweeps(level, community, order), _MOST_SWEEPS):
        best = max(best, gain)
        if gain <= max(_TOLERANCE, fading * best):
            break
    return _renumber(community, order)


def _sweeps(level: Level, community: Indices, order: Indices) -> Iterator[float]:
    """Sweep on and on, and yield what each sweep adds to Q."""
    lane = _Lane(level, community, level.by_node(community))
    while len(level.graph.items) < LANES_FROM:
        yield lane.sweep(order)
    lanes = (lane, _Lane(level, community, lane.of_node.copy()))
    lane.of_node = lane.of_node.copy()  # it may be `community`, which both lanes write
    first, second = (np.array_split(half, _STRETCHES) for half in np.array_split(order, 2))
    for sweep in count():
        gain = 0.0
        for step in range(_STRETCHES):
            # The pairing shifts, or two neighbours could swap their communities forever.
            stretches = first[step], second[(step + sweep) % _STRETCHES]
            jobs = list(zip(lanes, stretches, (lanes[1].moves, lanes[0].moves), strict=True))
            gain += sum(spread(lambda job: job[0].sweep(*job[1:]), jobs))
        yield gain
        lanes[0].active[:] = lanes[1].active[:] = (lanes[0].active | lanes[1].active) // _WOKEN


class _Lane:
    """A view of the partition. A community has two slots: a unit's link to it, and its strength."""

    def __init__(self, level: Level, community: Indices, of_node: Indices) -> None:
        graph, groups = level.graph, level.groups
        self.graph = (graph.starts, graph.items, graph.weights)
        self.groups = None if groups is None else (groups.starts, groups.items)
        self.strength, self.community, self.of_node = level.strength, community, of_node
        self.slots = np.zeros(2 * len(community) + 2, np.float32)
        self.weight = _add_up(community, level.strength, self.slots)
        self.active = np.ones(len(graph), np.uint8)
        self.labels = np.empty(len(graph) if groups is None else len(graph.items), np.uint32)
        self.foresight = _foresight(graph)
        self.moves: Pair = (_NONE, _NONE)

    def sweep(self, order: Indices, news: Pair = (_NONE, _NONE)) -> float:
        """Take in the other lane's moves, and then move the units of `order`."""
        view = (self.community, self.of_node, self.slots)
        moves = np.empty(len(order), np.uint32), np.empty(len(order), np.uint32)
        _follow(news, self.groups, self.strength, view)
        scratch, terms = (self.active, self.labels), (self.weight, self.foresight)
        moved, gain = _sweep(
            self.graph, self.groups, self.strength, order, view, scratch, terms, moves
        )
        self.moves = (moves[0][:moved], moves[1][:moved])
        return 2 * gain / self.weight if gain else 0


def _foresight(graph: Graph) -> int:
    """What pays to prefetch: 0 nothing, 1 the rows, 2 also their neighbours' communities."""
    if len(graph) < _CACHED_NODES or not len(graph.items):
        return 0
    nodes = np.arange(0, len(graph), len(graph) >> 8)
    distances = np.abs(graph.items.take(graph.starts[nodes], mode="clip") - nodes)
    return 1 + int(np.median(distances) > _CACHED_NODES >> 3)


@kernel
def _sweep(
    graph: tuple[Indices, Indices, Weights],
    groups: Pair | None,
    strength: Floats,
    order: Indices,
    view: View,
    scratch: tuple[Flags, Indices],
    terms: tuple[float, int],
    moves: Pair,
) -> tuple[int, float]:
    """Move each active unit of `order` to the community that gains most, and wake its neighbours.

    Lists the movers and their old communities in `moves`; returns their number and their gain.
    Labels are gathered, tallied and scored in three loops, since a store whose address waits on a
    load stalls the rest. A spare community, never chosen, takes the edges inside a group.
    """
    starts, neighbours, weights = graph
    community, of_node, slots = view
    (active, labels), (weight, foresight), (movers, homes) = scratch, terms, moves
    units, final = len(community), len(order) - 1
    gain, moved = 0.0, 0
    for index in range(len(order)):
        if foresight:
            unit = order[min(index + 12, final)]
            prefetch(strength, unit)
            prefetch(community, unit)
            for member in range(*_span(groups, unit)):
                prefetch(starts, _node(groups, member))
            for member in range(*_span(groups, order[min(index + 6, final)])):
                node = _node(groups, member)
                if groups is not None or active[node]:
                    for at in range(starts[node], starts[node] + 33, 16):
                        prefetch(neighbours, at)
                        prefetch(weights, at)
        if foresight > 1:
            for member in range(*_span(groups, order[min(index + 2, final)])):
                node = _node(groups, member)
                if groups is not None or active[node]:
                    for at in range(starts[node], starts[node + 1]):
                        prefetch(of_node, neighbours[at])
        unit = order[index]
        first, last = _span(groups, unit)
        awake = 0
        for member in range(first, last):
            awake |= active[_node(groups, member)]
        if not awake:
            continue
        best = home = community[unit]
        for member in range(first, last):
            of_node[_node(groups, member)], active[_node(groups, member)] = units, 0
        count, foreign = np.uint64(0), False
        for member in range(first, last):
            node = _node(groups, member)
            for at in range(starts[node], starts[node + 1]):
                other = of_node[neighbours[at]]
                labels[count] = other
                prefetch(slots, _2 * other)
                foreign |= (other != home) & (other != units)
                count += _1
        if foreign:
            count = np.uint64(0)
            for member in range(first, last):
                node = _node(groups, member)
                for at in range(starts[node], starts[node + 1]):
                    slots[_2 * labels[count]] += weights[at]
                    count += _1
            own = np.float32(strength[unit])
            share = np.float32(strength[unit] / weight)
            staying = most = slots[_2 * home] - share * (slots[_2 * home + _1] - own)
            for at in range(count):  # a repeated label finds its link spent, and loses
                other = labels[at]
                score = slots[_2 * other] - share * slots[_2 * other + _1]
                slots[_2 * other] = 0
                best, most = (other, score) if score > most else (best, most)
            gain += most - staying
        for member in range(first, last):
            of_node[_node(groups, member)] = best
        if best != home:
            community[unit] = best
            slots[_2 * home + _1] -= own
            slots[_2 * best + _1] += own
            movers[moved], homes[moved] = unit, home
            moved += 1
            count = np.uint64(0)
            for member in range(first, last):
                node = _node(groups, member)
                for at in range(starts[node], starts[node + 1]):
                    other = labels[count]
                    active[neighbours[at]] |= _WOKEN * ((other != best) & (other != units))
                    count += _1
    return moved, gain


@kernel
def _span(groups: Pair | None, unit: int) -> tuple[int, int]:
    """The range of a unit's members. Without groups, a unit is its own member."""
    if groups is None:
        return np.int64(unit), np.int64(unit) + 1  # type: ignore[return-value]
    return groups[0][unit], groups[0][unit + 1]


@kernel
def _node(groups: Pair | None, member: int) -> int:
    return np.uint32(member) if groups is None else groups[1][member]  # type: ignore[return-value]


@kernel
def _follow(moves: Pair, groups: Pair | None, strength: Floats, view: View) -> None:
    (movers, homes), (community, of_node, slots) = moves, view
    for place in range(len(movers)):
        unit = movers[place]
        slots[_2 * homes[place] + _1] -= strength[unit]
        slots[_2 * community[unit] + _1] += strength[unit]
        for member in range(*_span(groups, unit)):
            of_node[_node(groups, member)] = community[unit]


@kernel
def _add_up(community: Indices, strength: Floats, slots: Weights) -> float:
    """Fill in each community's strength, and return that of all."""
    weight = 0.0
    for unit in range(len(community)):
        slots[_2 * community[unit] + _1] += strength[unit]
        weight += strength[unit]
    slots[-1] = np.inf
    return weight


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
