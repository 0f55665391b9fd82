"""The same formula under other names and in another order."""

import numpy as np

from satscope.formula.cnf import Formula
from satscope.formula.generators.dice import Dice


def shuffled(formula: Formula, dice: Dice) -> Formula:
    """Rename the variables and reorder the clauses. Signs, and so the structure, are kept."""
    names = dice.permutation(formula.variables).astype(np.int32) + 1
    order = dice.permutation(formula.clauses)
    lengths = formula.lengths[order]
    source = np.repeat(formula.starts[order] - (np.cumsum(lengths) - lengths), lengths)
    source += np.arange(len(source))
    literals = formula.literals[source]
    renamed = np.sign(literals) * names[np.abs(literals) - 1]
    return Formula.from_lengths(renamed, lengths, formula.variables)
