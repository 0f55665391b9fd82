"""Carry known formulas' times over to a new formula, along the trend that they show."""

import numpy as np

from satscope.arrays import Floats

_NOISE = 0.3  # a formula's own variance, as a share of the trend's


def carried_over(known: Floats, log_times: Floats, new: Floats) -> Floats:
    """For each `known` row: the trend at `new`, plus that row's miss of the others' trend.

    The trend is a Gaussian process for each column of `log_times`. Misses stay together by row,
    so solvers that fail together still do.
    """
    distances = np.abs(np.vstack((known, new))[:, None] - known).sum(axis=2)
    covariance = 1 + np.exp(-distances / (distances[:-1].mean() + 1e-9))
    precision = np.linalg.inv(covariance[:-1] + _NOISE * np.eye(len(known)))
    mean = log_times.mean(axis=0)
    pulls = precision @ (log_times - mean)
    return np.asarray(mean + covariance[-1] @ pulls + pulls / precision.diagonal()[:, None])
