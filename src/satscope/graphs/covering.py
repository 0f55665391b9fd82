"""N(r), the number of circles of radius r that cover a graph, by the burning algorithm.

Ansótegui, Bonet, Giráldez-Cru and Levy, "The Fractal Dimension of SAT Formulas". A circle holds
the nodes at a hop distance below r from its centre. Nodes are taken by falling number of
neighbours, ties by rising index, and each that is still unburnt burns its circle.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Indices, grouped
from satscope.graphs.incidence import Incidence
from satscope.kernel import kernel, prefetch
from satscope.threads import WORTH_SPREADING, crew_size, spread


@dataclass(frozen=True)
class Curve:
    circles: list[int]  # N(1), N(2), ...
    collapsed: bool  # whether it ends with one circle a component


def cover_vig(graphs: Incidence, max_radius: int) -> Curve:
    """N(r) of the VIG, until it equals the number of components or r is `max_radius`."""
    return _curve(graphs, graphs.vig.sizes, 1, graphs.components, max_radius)


def cover_cvig(graphs: Incidence, max_radius: int) -> Curve:
    """The same for the CVIG."""
    degrees = np.concatenate((graphs.clause_counts, graphs.scopes.sizes))
    isolated_clauses = int(np.count_nonzero(degrees[len(graphs.vig) :] == 0))
    return _curve(graphs, degrees, 2, graphs.components + isolated_clauses, max_radius)


def cover_component(graphs: Incidence, variables: Indices, max_radius: int) -> tuple[Curve, Curve]:
    """N(r) of one component of the VIG, and of the CVIG's component with the same `variables`."""
    scopes, inside = graphs.scopes, np.zeros(len(graphs.vig), np.bool_)
    inside[variables] = True
    clauses = scopes.sizes > 0
    clauses[clauses] = inside[scopes.items[scopes.starts[:-1][clauses]]]
    degrees = np.concatenate((graphs.clause_counts, scopes.sizes))
    return (
        _curve(graphs, graphs.vig.sizes, 1, 1, max_radius, inside),
        _curve(graphs, degrees, 2, 1, max_radius, np.concatenate((inside, clauses))),
    )


def _curve(
    graphs: Incidence,
    degrees: Indices,
    step: int,
    components: int,
    max_radius: int,
    within: NDArray[np.bool_] | None = None,
) -> Curve:
    """`degrees` is used up."""
    if not len(degrees):
        return Curve([], collapsed=True)
    highest = degrees.max()
    order = grouped(np.subtract(highest, degrees, out=degrees), int(highest) + 1).items
    if within is not None:
        order = order[within[order]]
    vig, scopes = graphs.vig, graphs.scopes

    def circles(radius: int) -> int:
        left, queue = np.zeros(len(vig), np.uint8), np.empty(len(vig) + 1, np.uint32)
        lists = (vig.starts, vig.items, scopes.starts, scopes.items)
        return _burn(*lists, order, radius, step, left, queue)

    curve, at_once = [len(order)], crew_size() if len(vig.items) > WORTH_SPREADING else 1
    while components not in curve and len(curve) < max_radius:
        curve += spread(circles, range(len(curve) + 1, max_radius + 1)[:at_once])
    if components in curve:
        del curve[curve.index(components) + 1 :]
    return Curve(curve, collapsed=curve[-1] == components)


@kernel
def _burn(
    starts: Indices,
    neighbours: Indices,
    scope_starts: Indices,
    scopes: Indices,
    order: Indices,
    radius: int,
    step: int,
    left: NDArray[np.uint8],
    queue: Indices,
) -> int:
    """Count the centres among `order`. A VIG edge is `step` hops: 1 in the VIG, 2 in the CVIG.

    `left[v]` is the largest radius left with which fire has reached variable v, and fire spreads
    from v only when that grows. Clauses keep no state: one is burnt if a variable of it has 2 left.
    The rim of a circle, where 1 is left, is most of it. In wide circles it stays unmarked, and a
    candidate looks for a neighbour with enough left instead.
    """
    variables = len(left)
    faintest = 2 if radius > step + 1 else 1
    centres = 0
    for node in order:
        tail = 0
        if node < variables:
            burnt = left[node] > 0
            if faintest == 2 and not burnt:
                for at in range(starts[node], starts[node + 1]):
                    if left[neighbours[at]] > step:
                        burnt = True
                        break
            if burnt:
                continue
            fire = radius
            left[node], queue[0], tail = fire, node, 1
        else:
            clause = np.uint64(node - variables)
            begin, end = scope_starts[clause], scope_starts[clause + np.uint64(1)]
            reached = 0
            for at in range(begin, end):
                reached |= left[scopes[at]]
            if reached > 1:
                continue
            fire = radius - 1
            for at in range(begin, end):
                left[scopes[at]], queue[tail] = fire, scopes[at]
                tail += 1
        centres += 1
        head = 0
        while head < tail and fire - step >= faintest:
            fire -= step
            layer_end = tail
            for index in range(head, layer_end):
                prefetch(neighbours, starts[queue[min(index + 6, layer_end - 1)]])
                source = queue[index]
                known = tail
                for at in range(starts[source], starts[source + 1]):
                    queue[np.uint64(tail)] = neighbours[at]
                    tail += left[neighbours[at]] < fire
                for at in range(known, tail):
                    left[queue[at]] = fire
            head = layer_end
    return centres
