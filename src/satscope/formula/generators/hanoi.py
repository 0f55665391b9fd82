"""The towers of Hanoi as bounded planning."""

from typing import Annotated, Any

import numpy as np

from satscope.formula.cnf import Formula, check_size
from satscope.formula.generators.dice import Dice
from satscope.formula.generators.encoding import Encoding, pairs
from satscope.formula.generators.parameters import about

_PEGS = 3


def hanoi(
    dice: Dice,
    disks: Annotated[int, about("Number of disks.", 1, 64)] = 4,
    steps: Annotated[int | None, about("Most moves allowed. Default: 2^disks - 1.", 0)] = None,
) -> Formula:
    """Move the tower of Hanoi to the last of three pegs.

    Satisfiable exactly when steps is at least 2^disks - 1.
    """
    steps = 2**disks - 1 if steps is None else steps
    check_size(
        disks * (4 * steps + 3),
        6 * disks + steps * (13 * disks + 7 * pairs(disks)),
    )
    cnf = Encoding()
    on = cnf.variables(steps + 1, disks, _PEGS)
    moves = cnf.variables(steps, disks)
    before, after, moved = on[:-1], on[1:], moves[..., None]
    cnf.add(on[0, :, 0])
    cnf.add(on[-1, :, -1])
    cnf.exactly_one(on)
    cnf.at_most_one(moves)
    cnf.add(-moved, -before, -after)
    smaller, larger = np.triu_indices(disks, 1)
    for state, other in (before, after), (after, before):
        cnf.add(moved, -state, other)
        cnf.add(-moved[:, larger], -state[:, larger], -state[:, smaller])
    return cnf.formula()


def enough_steps(disks: int, steps: int | None, **_: Any) -> bool:
    return steps is None or steps >= (1 << disks) - 1
