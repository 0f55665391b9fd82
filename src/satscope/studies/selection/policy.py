"""What `auto` learns: plain arrays that turn a formula's features into a schedule."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from satscope.arrays import Floats, Mask
from satscope.studies.likeness import Likeness, ranks
from satscope.studies.selection.schedules import Schedule
from satscope.studies.selection.slices import best_schedule
from satscope.studies.selection.trend import carried_over

_SPREAD = 0.6  # of the log of a like formula's time, for each solver on its own
# A like formula may also be harder for all solvers at once, and only hard ones get lost.
_HARDER = (0, 1.2)
_BACKGROUND = 0.1  # the weight of all formulas alike, which leans towards the single best
_PEERS = 3  # without any feature, all formulas together weigh as much as so many that had none
_MAX_ROWS = 1000
_LEAST_LEFT = 0.05  # with less, even the quickest known runs would look hopeless
_TREND, _TREND_ROWS = 0.3, 60  # the weight of the trend among the most alike, and their number


@dataclass(frozen=True)
class Policy:
    likeness: Likeness | None  # None where no feature pays
    log_times: Floats  # by training formula and solver, in cutoffs; inf if nothing solved it

    def schedules(self, features: Floats, measured: Mask, left: Floats) -> list[Schedule]:
        """For each row, the split that does best on the training formulas most like it.

        Only `measured` features count. `left` is the time that the row still has, in cutoffs.
        """
        solvable = np.flatnonzero(np.isfinite(self.log_times).any(axis=1))
        if not len(solvable):
            return [[(0, 1.0)]] * len(features)
        times = self.log_times[solvable]
        sample = np.arange(0, len(times), -(-len(times) // _MAX_ROWS))
        background = np.bincount(sample, minlength=len(times)) / len(sample)
        shifts = -np.log(left.clip(_LEAST_LEFT)).round(2)  # in effect, times grow by so much
        blank = self.likeness is not None and np.isnan(self.likeness.known[solvable]).all(axis=1)

        @cache
        def without_features(shift: float) -> Schedule:
            peers = np.flatnonzero(blank)[: _MAX_ROWS // 10]
            weights = np.concatenate((_PEERS * background[sample], np.ones(len(peers))))
            rows = np.concatenate((sample, peers))
            return _best_for(times[rows] + shift, weights / weights.sum())

        if self.likeness is None:
            return list(map(without_features, shifts))
        training = self.likeness.known
        known = ranks(training, training[solvable]).astype(np.float64)

        def schedule(likes: Floats, point: Floats, seen: Mask, shift: float) -> Schedule:
            near = likes[solvable] / max(likes[solvable].sum(), 1e-9)
            weights = (1 - _BACKGROUND) * near + _BACKGROUND * background
            order = np.lexsort((np.abs(known - point).sum(axis=1, where=seen), -near))
            others, alike = np.setdiff1d(order[: _MAX_ROWS // 10], sample), order[:_TREND_ROWS]
            carried = carried_over(known[alike][:, seen], times[alike], point[seen])
            trust = np.sqrt((1 - _BACKGROUND) * near[alike] + _BACKGROUND / len(times))
            kept = np.concatenate((sample, others))
            parts = (1 - _TREND) * weights[kept], _TREND * trust / trust.sum()
            return _best_for(np.vstack((times[kept], carried)) + shift, np.concatenate(parts))

        likes, points = self.likeness.weights(features, measured), ranks(training, features)
        informed = np.count_nonzero(measured & ~np.isnan(features), axis=1)
        return [
            schedule(like, points[row], measured[row], shift)
            if informed[row]
            else without_features(shift)
            for row, (like, shift) in enumerate(zip(likes, shifts, strict=True))
        ]


def _best_for(log_times: Floats, weights: Floats) -> Schedule:
    shifted = np.vstack([log_times + shift for shift in _HARDER])
    return best_schedule(shifted, np.tile(weights, len(_HARDER)) / len(_HARDER), _SPREAD)
