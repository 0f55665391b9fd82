"""The exponent of a discrete power law, by maximum likelihood on the best-fitting tail."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_CONTINUOUS_FROM = 25  # from this x_min on, the tail is taken to be continuous
_POOR_DISTANCE = 0.1
_TERMS = 16


@dataclass(frozen=True)
class PowerLaw:
    alpha: float
    xmin: int
    distance: float  # Kolmogorov-Smirnov, between the observed and the fitted tail

    @property
    def is_poor(self) -> bool:
        """Whether `alpha` is only a pseudo-exponent."""
        return self.distance > _POOR_DISTANCE

    def tail(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """The fitted P(X >= x | X >= xmin)."""
        return _tail(self.alpha, self.xmin, x)


def fit_power_law(counts: NDArray[np.integer], candidates: int = 10) -> PowerLaw | None:
    """Try the 2nd, 3rd, ... distinct count as x_min; None with fewer than five distinct ones."""
    histogram = np.bincount(counts)
    values = np.flatnonzero(histogram)
    x, frequency = values[1:].astype(np.float64), histogram[values[1:]]
    at_least = np.cumsum(frequency[::-1])[::-1]
    log_sum = np.cumsum((frequency * np.log(x))[::-1])[::-1]
    # The observed tail is constant from x[i] + 1 to x[i + 1], so both ends are checked.
    checked = np.column_stack((x[:-1] + 1, x[1:]))
    fits = []
    for i in range(min(candidates, len(values) - 4)):
        alpha = 1 + 1 / (log_sum[i] / at_least[i] - np.log(x[i] - 0.5))
        gaps = at_least[i + 1 :, None] / at_least[i] - _tail(alpha, x[i], checked[i:])
        fits.append(PowerLaw(float(alpha), int(x[i]), float(np.abs(gaps).max())))
    return min(fits, key=lambda fit: fit.distance, default=None)


def _tail(alpha: float, xmin: float, x: NDArray[np.float64]) -> NDArray[np.float64]:
    if xmin < _CONTINUOUS_FROM:
        values = zeta(alpha, np.append(x, xmin))
        return np.asarray(values[:-1] / values[-1]).reshape(x.shape)
    return (x / xmin) ** (1 - alpha)


def zeta(s: float, x: NDArray[np.float64]) -> NDArray[np.float64]:
    """Hurwitz's function by Euler and Maclaurin, since SciPy's takes 0.1 s to import."""
    first = ((x[..., None] + np.arange(_TERMS)) ** -s).sum(axis=-1)
    y = x + _TERMS
    step = s / y
    rest = y / (s - 1) + 1 / 2 + step / 12 * (1 - (s + 1) * (s + 2) / (60 * y * y))
    return np.asarray(first + rest * y**-s)
