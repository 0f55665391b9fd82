"""Components and the diameter, by breadth-first search."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Indices, Rows
from satscope.kernel import kernel, prefetch

_FEWEST_SEARCHES = 4  # a component gets these whatever the budget
_UNREACHED = 2**32 - 1


@dataclass(frozen=True)
class Diameter:
    """The longest distance within any component; only a lower bound unless `exact`."""

    length: int
    exact: bool


def components(graph: Rows) -> Rows:
    """Each component's nodes. Components come in the order of their lowest nodes."""
    starts, members = np.zeros(len(graph) + 1, np.uint32), np.empty(len(graph), np.uint32)
    distance = np.full(len(graph), _UNREACHED, np.uint32)
    count = _collect(graph.starts, graph.items, distance, starts, members)
    return Rows(starts[: count + 1], members)


def diameter(graph: Rows, parts: Rows, budget: int) -> Diameter:
    """Bound eccentricities until no node can beat the longest distance found. `parts` are the
    graph's components, and `budget` counts edges followed."""
    nodes = len(graph)
    bounds = np.zeros(nodes, np.int64), np.full(nodes, nodes, np.int64)
    scratch = np.full(nodes, _UNREACHED, np.uint32), np.empty(nodes, np.uint32)
    lists = (graph.starts, graph.items, parts.starts, parts.items)
    return Diameter(*_bound(*lists, *bounds, *scratch, budget))


@kernel
def _search(
    starts: Indices, neighbours: Indices, root: int, distance: Indices, queue: Indices, first: int
) -> int:
    """Write the nodes that `root` reaches from `queue[first]` on, nearest first; return the end."""
    distance[root], queue[first] = 0, root
    head, tail = first, first + 1
    while head < tail:
        prefetch(neighbours, starts[queue[min(head + 6, tail - 1)]])
        prefetch(starts, queue[min(head + 12, tail - 1)])
        node = queue[head]
        head += 1
        for at in range(starts[node], starts[node + 1]):
            if distance[neighbours[at]] == _UNREACHED:
                distance[neighbours[at]] = distance[node] + 1
                queue[tail] = neighbours[at]
                tail += 1
    return tail


@kernel
def _collect(
    starts: Indices, neighbours: Indices, distance: Indices, part_starts: Indices, members: Indices
) -> int:
    count = 0
    for root in range(len(distance)):
        if distance[root] == _UNREACHED:
            first = int(np.int64(part_starts[count]))
            count += 1
            part_starts[count] = _search(starts, neighbours, root, distance, members, first)
    return count


@kernel
def _bound(
    starts: Indices,
    neighbours: Indices,
    part_starts: Indices,
    members: Indices,
    lower: NDArray[np.int64],
    upper: NDArray[np.int64],
    distance: Indices,
    queue: Indices,
    budget: int,
) -> tuple[int, bool]:
    """Search in turn from the most central node and from the one that may be the most remote."""
    longest = work = ceiling = 0
    for part in range(len(part_starts) - 1):
        first, last = int(np.int64(part_starts[part])), int(np.int64(part_starts[part + 1]))
        root, searches, possible = int(np.int64(members[first])), 0, last - first - 1
        while possible > longest and (work < budget or searches < _FEWEST_SEARCHES):
            _search(starts, neighbours, root, distance, queue, first)
            searches += 1
            eccentricity = int(np.int64(distance[queue[last - 1]]))
            longest, possible, best = max(longest, eccentricity), 0, -(1 << 62)
            for at in range(first, last):
                node = queue[at]
                away, degree = np.int64(distance[node]), np.int64(starts[node + 1] - starts[node])
                distance[node] = _UNREACHED
                work += int(degree) + 4
                lower[node] = max(lower[node], max(away, eccentricity - away))
                upper[node] = min(upper[node], eccentricity + away)
                if degree == last - first - 1:  # spares a clique a search from every node
                    upper[node] = 1
                possible = max(possible, upper[node])
                if searches % 2:
                    score = (upper[node] << 31) - degree
                else:
                    score = degree - (lower[node] << 31) if lower[node] < upper[node] else best
                if score > best:
                    best, root = score, int(np.int64(node))
        ceiling = max(ceiling, possible)
    return longest, ceiling <= longest
