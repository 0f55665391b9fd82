"""Graph colouring."""

from typing import Annotated

import numpy as np

from satscope.errors import InputError
from satscope.formula.cnf import Formula, check_size
from satscope.formula.generators.dice import Dice, Integers
from satscope.formula.generators.encoding import Encoding, pairs
from satscope.formula.generators.parameters import about, switch


def colouring(
    dice: Dice,
    vertices: Annotated[int, about("Number of vertices.", 1)] = 100,
    degree: Annotated[float, about("Mean number of neighbours of a vertex.", 0)] = 4.6,
    colours: Annotated[int, about("Number of colours.", 1)] = 3,
    planted: Annotated[bool, switch("Hide a colouring, so that one exists.")] = False,
) -> Formula:
    """Colour a random graph so that neighbours differ."""
    edges = round(degree * vertices / 2)
    check_size(vertices * colours, vertices * (1 + pairs(colours)) + edges * colours)
    parts = min(colours, vertices) if planted else vertices
    tails, heads = _random_graph(dice.fork(vertices), vertices, edges, parts)
    cnf = Encoding()
    has = cnf.variables(vertices, colours)
    cnf.exactly_one(has)
    cnf.add(-has[tails], -has[heads])
    return cnf.formula()


def _random_graph(dice: Dice, vertices: int, edges: int, parts: int) -> tuple[Integers, Integers]:
    """The ends of distinct edges, uniform among those that join different hidden, equal parts."""
    bounds = np.arange(parts + 1) * vertices // parts
    next_part = np.repeat(bounds[1:], np.diff(bounds))
    first_edge = np.concatenate(([0], np.cumsum(vertices - next_part)))
    possible = int(first_edge[-1])
    if edges > possible:
        raise InputError(f"this graph allows a degree of at most {2 * possible / vertices:g}")
    chosen = dice.sample(possible, edges)
    tails = np.searchsorted(first_edge, chosen, side="right") - 1
    heads = next_part[tails] + chosen - first_edge[tails]
    names = dice.permutation(vertices)
    low, high = np.sort((names[tails], names[heads]), axis=0)
    order = np.argsort(low * vertices + high)  # the order of drawing would give the parts away
    return low[order], high[order]
