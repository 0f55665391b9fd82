"""Turn a distribution into a few named numbers."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satscope.features.subject import Values

SPREAD = ("mean", "coeff-variation", "min", "max")
_BINS = 100


def names(prefix: str, statistics: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{prefix}-{statistic}" for statistic in statistics)


def summarise(
    prefix: str, statistics: Sequence[str], values: ArrayLike, scale: float = 1
) -> Values:
    """Statistics of `values / scale`: mean, coeff-variation, stdev, min, max, entropy, q10, ...

    Deviations are population ones. Entropy is in nats: over the distinct values of integers,
    and over 100 equal bins of floats, which must be ratios from 0 to 1. No values give nulls.
    """
    data = np.asarray(values)
    if not data.size:
        return {}
    mean = float(data.mean())
    table: dict[str, Callable[[], float]] = {
        "mean": lambda: mean / scale,
        "coeff-variation": lambda: data.std() / abs(mean) if mean else 0.0,
        "stdev": lambda: data.std() / scale,
        "min": lambda: data.min() / scale,
        "max": lambda: data.max() / scale,
        "entropy": lambda: _entropy(data),
    }
    return {
        name: float(table[s]() if s in table else np.percentile(data, int(s[1:])) / scale)
        for name, s in zip(names(prefix, statistics), statistics, strict=True)
    }


def _entropy(data: NDArray[np.number]) -> float:
    counts = np.bincount((data / (1 / _BINS)).astype(np.int64) if data.dtype.kind == "f" else data)
    shares = counts[counts > 0] / data.size
    return float(-(shares * np.log(shares)).sum()) + 0.0
