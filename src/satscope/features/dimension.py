"""The fractal dimension of an N(r) curve, its rival the exponential decay, and the verdict."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

_POINTS_FOR_A_VERDICT = 4


@dataclass(frozen=True)
class CurveFit:
    """Least-squares fits of ln N on ln r (`dimension`) and on r (`decay`); None below 2 points."""

    points: int
    dimension: float | None = None
    dimension_r2: float | None = None
    decay: float | None = None
    decay_r2: float | None = None

    def verdict(self, collapsed: bool) -> str:
        """Self-similar when the power law fits better and the curve goes on past the range.

        A curve that has `collapsed` onto its floor bends there whatever its law, and would make
        small random formulas look like power laws.
        """
        if self.points < _POINTS_FOR_A_VERDICT or not self.dimension_r2 or not self.decay_r2:
            return "undetermined"
        similar = self.dimension_r2 > self.decay_r2 and not collapsed
        return "self-similar" if similar else "not self-similar"


def fit_curve(circles: Sequence[int], first_radius: int = 1) -> CurveFit:
    """Fit N(first_radius), N(first_radius + 1), ..."""
    if len(circles) < 2:
        return CurveFit(len(circles))
    radii = range(first_radius, first_radius + len(circles))
    logs = [math.log(count) for count in circles]
    return CurveFit(len(logs), *_fall([math.log(r) for r in radii], logs), *_fall(radii, logs))


def _fall(x: Sequence[float], y: Sequence[float]) -> tuple[float, float | None]:
    """Minus the slope of y on x, and R², which a constant y does not have."""
    if min(y) == max(y):
        return 0.0, None
    return -statistics.linear_regression(x, y).slope, min(1.0, statistics.correlation(x, y) ** 2)
