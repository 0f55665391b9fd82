"""95% confidence intervals for the share of right answers."""

import numpy as np
from numpy.typing import NDArray
from scipy import stats

_LEVEL = 0.95


def wilson(right: NDArray[np.bool_]) -> tuple[float, float]:
    """Wilson's score interval for the share of `right` that is true."""
    interval = stats.binomtest(int(right.sum()), len(right)).proportion_ci(_LEVEL, "wilson")
    return float(interval.low), float(interval.high)


def paired_gain(right: NDArray[np.bool_], rival: NDArray[np.bool_]) -> tuple[float, float]:
    """Agresti and Min's interval for how much more often `right` is true than `rival`.

    Both hold the same cases in the same order.
    """
    wins, losses = (right & ~rival).sum() + 0.5, (rival & ~right).sum() + 0.5
    cases = len(right) + 2
    error = np.sqrt(wins + losses - (wins - losses) ** 2 / cases) / cases
    low, high = np.clip(stats.norm.interval(_LEVEL, (wins - losses) / cases, error), -1, 1)
    return float(low), float(high)
