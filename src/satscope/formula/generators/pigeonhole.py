"""The pigeonhole principle."""

from typing import Annotated, Any

from satscope.formula.cnf import Formula, check_size
from satscope.formula.generators.dice import Dice
from satscope.formula.generators.encoding import Encoding, pairs
from satscope.formula.generators.parameters import about


def pigeonhole(
    dice: Dice,
    holes: Annotated[int, about("Number of holes.", 1)] = 8,
    pigeons: Annotated[int | None, about("Number of pigeons. Default: holes + 1.", 1)] = None,
) -> Formula:
    """Put each pigeon in a hole of its own.

    Satisfiable exactly when there are no more pigeons than holes.
    """
    pigeons = pigeons or holes + 1
    check_size(pigeons * holes, pigeons + holes * pairs(pigeons))
    cnf = Encoding()
    sits = cnf.variables(pigeons, holes)
    cnf.at_least_one(sits)
    cnf.at_most_one(sits.T)
    return cnf.formula()


def pigeons_fit(holes: int, pigeons: int | None, **_: Any) -> bool:
    return pigeons is not None and pigeons <= holes
