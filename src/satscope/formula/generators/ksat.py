"""Random k-SAT: uniform, with communities, and scale-free.

Each clause takes one row of random words, so under one seed the formula with fewer clauses is a
prefix of the one with more.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np

from satscope.errors import InputError
from satscope.formula.cnf import MAX_VARIABLES, Formula, check_size
from satscope.formula.generators.dice import Dice, Integers
from satscope.formula.generators.parameters import about
from satscope.formula.generators.powerlaw import PowerLaw

Variables = Annotated[int, about("Number of variables.", 1, MAX_VARIABLES)]
Ratio = Annotated[float, about("Clauses per variable.", 0)]
Clauses = Annotated[int | None, about("Number of clauses; replaces the ratio.", 0)]
Width = Annotated[int, about("Distinct variables in a clause.", 1, 100)]

_BLOCK = 1 << 14


def uniform(
    dice: Dice,
    variables: Variables = 100,
    ratio: Ratio = 4.26,
    clauses: Clauses = None,
    k: Width = 3,
) -> Formula:
    """Uniform random k-SAT."""
    count = _clause_count(variables, ratio, clauses, k)
    return _formula(dice, variables, count, k, lambda words: _distinct(words, variables))


def community_attachment(
    dice: Dice,
    variables: Variables = 1000,
    ratio: Ratio = 4.0,
    clauses: Clauses = None,
    k: Width = 3,
    communities: Annotated[int, about("Number of communities.", 2, MAX_VARIABLES)] = 40,
    modularity: Annotated[float, about("Modularity of the planted communities.", 0, 1)] = 0.8,
) -> Formula:
    """Random k-SAT of a given modularity (Giráldez-Cru and Levy).

    With probability modularity + 1/communities a clause lies within one community; otherwise its
    variables come from k different ones. A community is a run of consecutive variables.
    """
    count = _clause_count(variables, ratio, clauses, k)
    if not k <= communities <= variables // k:
        raise InputError(
            f"clauses of {k} variables need at least {k} communities of at least {k} variables; "
            f"{variables:,} variables in {communities:,} communities do not give that"
        )
    within = modularity + 1 / communities
    if within > 1 + 1e-12:
        raise InputError(
            f"{communities:,} communities allow a modularity of at most {1 - 1 / communities:g}"
        )
    bounds = np.arange(communities + 1) * variables // communities
    sizes = np.diff(bounds)
    placing = dice.fork("communities", variables)

    def choose(words: Integers) -> Integers:
        places = placing.words(len(words), k + 1)
        inside = places[:, :1] >> 10 < round(within * 2**53)
        homes = _distinct(places[:, 1:], communities)
        home = homes[:, :1]
        together = bounds[home] + _distinct(words, sizes[home])
        apart = bounds[homes] + words % sizes[homes]
        return np.where(inside, together, apart)

    return _formula(dice, variables, count, k, choose)


def scale_free(
    dice: Dice,
    variables: Variables = 1000,
    ratio: Ratio = 2.5,
    clauses: Clauses = None,
    k: Width = 3,
    beta: Annotated[float, about("Variable i is drawn with weight i^-beta.", 0, 1)] = 0.7,
) -> Formula:
    """Scale-free random k-SAT (Ansótegui, Bonet and Levy).

    The numbers of occurrences of the variables follow a power law of exponent 1 + 1/beta.
    """
    count = _clause_count(variables, ratio, clauses, k)
    return _formula(dice, variables, count, k, PowerLaw(variables, beta).distinct)


def _clause_count(variables: int, ratio: float, clauses: int | None, k: int) -> int:
    if k > variables:
        raise InputError(f"a clause cannot hold {k} distinct variables out of {variables}")
    count = round(ratio * variables) if clauses is None else clauses
    check_size(variables, count, count * k)
    return count


def _formula(
    dice: Dice, variables: int, clauses: int, k: int, choose: Callable[[Integers], Integers]
) -> Formula:
    """Give fair signs to what `choose` makes of each row of k words: variables counted from 0."""
    dice = dice.fork(variables, k)
    literals = np.empty((clauses, k), np.int32)
    for first in range(0, clauses, _BLOCK):
        block = literals[first : first + _BLOCK]
        words = dice.words(*block.shape)
        block[:] = (choose(words >> 1) + 1) * (1 - 2 * (words & 1))
    return Formula.from_lengths(literals, np.full(clauses, k, np.int8), variables)


def _distinct(words: Integers, bound: int | Integers) -> Integers:
    """Turn each row of words into distinct integers below `bound`, by decoding a Lehmer code."""
    k = words.shape[1]
    code: Integers = words % (bound - np.arange(k))
    for i in reversed(range(k - 1)):
        code[:, i + 1 :] += code[:, i + 1 :] >= code[:, i : i + 1]
    return code
