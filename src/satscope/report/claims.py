"""What “The Fractal Dimension of SAT Formulas” claims about industrial instances."""

from enum import Enum
from typing import Literal

Verdict = Literal["agrees", "differs", "inconclusive", "not tested"]
_SIGNIFICANCE = 0.05


class Claim(Enum):
    SELF_SIMILAR = "Most formulas are self-similar."
    DIMENSION = "The fractal dimension is typically 2 to 3."
    BELOW_RANDOM = "It is smaller than that of random formulas."
    ALPHA = "The exponent α is typically 2 to 3."
    MODULARITY = "The modularity Q is typically about 0.8."
    LEARNING_RAISES = "Learnt clauses raise the dimension."
    LESS_THAN_CONTROL = "They raise it far less than random clauses do."
    CLASSIFIES = "A few structure features tell the families apart."
    CVIG_BETTER = "d(CVIG) classifies better than d(VIG)."
    PORTFOLIO = "A portfolio on the five features rivals the best solver."
    CLASSIFIES_LIKE_SATZILLA = "The five features classify as well as SATzilla’s 138."
    SELECTS_LIKE_SATZILLA = "They select solvers as well as SATzilla’s 138."


# The sets that stand for the paper's 138 features, the closer one first.
SATZILLA_SETS = ("satzilla", "satzilla-base")


def nearly_as_many(solved: int, rival: int) -> bool:
    """The paper claims a near tie, with the winner and with SATzilla: 71 solved against 72."""
    return bool(solved * 72 >= rival * 71)


def verdict_of(as_claimed: bool, p: float) -> Verdict:
    """From the direction of an effect and its two-sided p."""
    if p < _SIGNIFICANCE:
        return "agrees" if as_claimed else "differs"
    return "inconclusive"
