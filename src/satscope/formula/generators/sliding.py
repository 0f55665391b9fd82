"""The sliding-tile puzzle as bounded planning. Tile 0 is the blank; tile i belongs in cell i."""

from typing import Annotated, Any

import numpy as np

from satscope.formula.cnf import Formula, check_size
from satscope.formula.generators.dice import Dice
from satscope.formula.generators.encoding import Encoding, pairs
from satscope.formula.generators.parameters import about, switch


def sliding_tile(
    dice: Dice,
    size: Annotated[int, about("Cells along a side of the board.", 2, 30)] = 3,
    scramble: Annotated[int, about("Random moves from the goal to the start.", 0, 10**6)] = 12,
    steps: Annotated[int | None, about("Most moves allowed. Default: scramble.", 0)] = None,
    unsolvable: Annotated[bool, switch("Swap two tiles, which no moves can undo.")] = False,
) -> Formula:
    """Slide the tiles of a scrambled board back into order.

    Satisfiable if steps is at least scramble, unless the board is made unsolvable.
    """
    cells, steps = size * size, scramble if steps is None else steps
    neighbours = [_neighbours(cell, size) for cell in range(cells)]
    per_state = (cells + 1) * (1 + pairs(cells))
    per_step = 2 * (cells + (cells - 1) * (cells + sum(map(len, neighbours))))
    check_size((steps + 1) * cells**2, 2 * cells + (steps + 1) * per_state + steps * per_step)
    board = _scrambled(dice, neighbours, scramble)
    if unsolvable:
        one, two = board.index(1), board.index(2)
        board[one], board[two] = 2, 1

    cnf = Encoding()
    holds = cnf.variables(steps + 1, cells, cells)
    cnf.add(holds[0, np.arange(cells), board])
    cnf.add(holds[-1].diagonal())
    cnf.exactly_one(holds)
    cnf.exactly_one(holds[..., 0])
    for now, then in (holds[:-1], holds[1:]), (holds[1:], holds[:-1]):
        cnf.add(-now[..., 1:], then[..., :1], then[..., 1:])
        for cell, near in enumerate(neighbours):
            cnf.add(-now[:, cell, 0], *then[:, [cell, *near], 0].T)
            blank_goes = -now[:, [cell], :1], -then[:, near, :1]
            cnf.add(*blank_goes, -now[:, near, 1:], then[:, [cell], 1:])
    return cnf.formula()


def can_be_ordered(scramble: int, steps: int | None, unsolvable: bool, **_: Any) -> bool | None:
    if unsolvable:
        return False
    return True if steps is None or steps >= scramble else None


def _neighbours(cell: int, size: int) -> list[int]:
    row, column = divmod(cell, size)
    around = (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)
    return [r * size + c for r, c in around if 0 <= r < size and 0 <= c < size]


def _scrambled(dice: Dice, neighbours: list[list[int]], moves: int) -> list[int]:
    """The tile in each cell after a random walk of the blank that never undoes its last move."""
    board = list(range(len(neighbours)))
    blank = previous = 0
    for word in dice.words(moves).tolist():
        choices = [cell for cell in neighbours[blank] if cell != previous]
        previous, blank = blank, choices[word % len(choices)]
        board[previous], board[blank] = board[blank], 0
    return board
