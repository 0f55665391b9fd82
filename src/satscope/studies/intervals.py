"""95% confidence intervals: for a share of right answers, and by the bootstrap."""

import numpy as np
from numpy.typing import NDArray
from scipy import stats

_LEVEL = 0.95
_DRAWS_AT_ONCE = 1 << 21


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


def resampled_means(values: NDArray[np.float64], resamples: int, seed: int) -> NDArray[np.float64]:
    """The mean over the last axis in each bootstrap resample, which becomes the first axis.

    All of `values` share each resample, so differences between them are paired.
    """
    rng, cases = np.random.default_rng(seed), values.shape[-1]
    step = max(1, _DRAWS_AT_ONCE // cases)
    means = []
    for start in range(0, resamples, step):
        draws = rng.integers(cases, size=(min(step, resamples - start), cases))
        counts = np.array([np.bincount(draw, minlength=cases) for draw in draws], np.float64)
        means.append(np.tensordot(counts, values, (1, -1)) / cases)
    return np.concatenate(means)


def percentile_interval(resampled: NDArray[np.float64]) -> NDArray[np.float64]:
    """The low and the high end over the first axis; an end that is unbounded is NaN."""
    tail = (1 - _LEVEL) / 2
    ends = np.quantile(resampled, [tail, 1 - tail], axis=0, method="nearest")
    return np.where(np.isfinite(ends), ends, np.nan)
