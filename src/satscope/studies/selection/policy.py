"""What `auto` learns: plain arrays that turn a formula's features into a schedule."""

from dataclasses import dataclass

import numpy as np

from satscope.studies.selection.likeness import Likeness
from satscope.studies.selection.scenario import Floats, Indices
from satscope.studies.selection.schedules import Schedule
from satscope.studies.selection.slices import Chances, best_schedule, failure_chances

_SPREAD = 0.6  # of the log of a like formula's time, for each solver on its own
# A like formula may also be harder for all solvers at once, and only hard ones get lost.
_HARDER = (0, 1.2)
_BACKGROUND = 0.1  # the weight of all formulas alike, which leans towards the single best
_MAX_ROWS = 1000


@dataclass(frozen=True)
class Policy:
    likeness: Likeness | None  # None where no feature pays
    log_times: Floats  # by training formula and solver, in cutoffs; inf if nothing solved it

    def schedules(self, features: Floats) -> list[Schedule]:
        """For each row, the split that does best on the training formulas most like it."""
        solvable = np.flatnonzero(np.isfinite(self.log_times).any(axis=1))
        if not len(solvable):
            return [[(0, 1.0)]] * len(features)
        sample = np.arange(0, len(solvable), -(-len(solvable) // _MAX_ROWS))
        background = np.bincount(sample, minlength=len(solvable)) / len(sample)

        def chances(rows: Indices) -> Chances:
            times = self.log_times[solvable[rows]]
            return failure_chances(np.vstack([times + shift for shift in _HARDER]), _SPREAD)

        sampled = chances(sample)

        def schedule(near: Floats) -> Schedule:
            weights = (1 - _BACKGROUND) * near / max(near.sum(), 1e-9) + _BACKGROUND * background
            others = np.setdiff1d(np.argsort(near)[-_MAX_ROWS // 10 :], sample)
            table = np.concatenate((sampled, chances(others)), axis=2) if len(others) else sampled
            parts = [np.tile(weights[rows], len(_HARDER)) for rows in (sample, others)]
            return best_schedule(table, np.concatenate(parts) / len(_HARDER))

        if self.likeness is None:
            return [schedule(background)] * len(features)
        return [schedule(weights[solvable]) for weights in self.likeness.weights(features)]
