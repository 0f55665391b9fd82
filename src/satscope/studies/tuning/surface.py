"""What a few runs say about every setting of the grid.

The logarithm of a run's conflicts is taken as its trial's own level, plus its setting's effect,
plus noise. The effects are a Gaussian process in which settings that share values are alike, so
each run also informs its neighbours.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from satscope.arrays import Floats
from satscope.studies.tuning.space import Space

Trial = Mapping[int, float]  # one formula and seed: log conflicts by place in the grid

_SPREAD = 0.5  # of the effects, before any run
_SHARED = 0.5  # the correlation that is left when one parameter differs altogether
_NOISES = np.geomspace(0.08, 2, 8)


def prior(space: Space) -> Floats:
    """The covariance of the settings' effects."""
    covariance = np.full((len(space.grid),) * 2, _SPREAD**2)
    for axis, parameter in enumerate(space.parameters.values()):
        levels = parameter.levels
        places = np.array([levels.index(setting[axis]) for setting in space.grid])
        apart = np.abs(places[:, None] - places) / max(1, len(levels) - 1)
        alike = np.exp(-2 * apart**2) if parameter.is_numeric else apart == 0
        covariance *= _SHARED + (1 - _SHARED) * alike
    return covariance


@dataclass(frozen=True)
class Surface:
    """The posterior of the effects, and the variance of a run about its setting's effect."""

    mean: Floats
    covariance: Floats
    noise: float

    @classmethod
    def fitted(cls, covariance: Floats, trials: Sequence[Trial], weights: Floats) -> "Surface":
        """A trial's noise is divided by its weight, and is the likeliest of `_NOISES`."""
        size = len(covariance)
        design, pull = np.zeros((size, size)), np.zeros(size)
        squares = freedom = 0.0
        for trial, weight in zip(trials, weights, strict=False):
            places, costs = list(trial), np.array(list(trial.values()))
            design[np.ix_(places, places)] += weight * (np.eye(len(places)) - 1 / len(places))
            pull[places] += weight * (costs - costs.mean())
            squares += weight * costs.var() * len(costs)
            freedom += len(costs) - 1
        root = np.linalg.cholesky(covariance + 1e-6 * np.eye(size))
        strengths, axes = np.linalg.eigh(root.T @ design @ root)
        basis, noises = root @ axes, _NOISES[:, None] ** 2
        along = basis.T @ pull
        misfit = (squares - (along**2 / (strengths + noises)).sum(axis=1)) / noises[:, 0]
        volume = freedom * np.log(noises[:, 0]) + np.log1p(strengths / noises).sum(axis=1)
        noise = float(noises[np.argmin(misfit + volume) if freedom else len(noises) // 2, 0])
        shrunk = basis / (strengths + noise)
        return cls(shrunk @ along, noise * shrunk @ basis.T, noise)

    def against(self, place: int) -> tuple[Floats, Floats]:
        """The mean and the deviation of each effect less that of the setting at `place`."""
        own = np.diag(self.covariance)
        variance = own + own[place] - 2 * self.covariance[place]
        return self.mean - self.mean[place], np.sqrt(np.maximum(variance, 0))

    def expecting(self, place: int) -> "Surface":
        """As certain as one more run of that setting will make it."""
        link = self.covariance[place] - self.covariance.mean(axis=0)
        spread = link[place] - link.mean() + self.noise
        return Surface(self.mean, self.covariance - np.outer(link, link) / spread, self.noise)
