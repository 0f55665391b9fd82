"""The experiments that walk within the cluster of the first solution found."""

import numpy as np
import pandas as pd

from satscope.solvers.tempering import first_flips
from satscope.solvers.walkers import FAIR, Solutions, Walkers, ballistic_paths
from satscope.studies.landscape.trial import Outcome, Trial

ADDED = (0, 1, 3, 7)
_PAIRS, _SPREAD_SWEEPS, _DESCENT_SWEEPS = 64, 256, 10
_LAGS = (1, 4, 16, 64, 256)  # sweeps between the ends of a pair


def paths(trial: Trial) -> Outcome:
    """Figures 7 and 9: pairs of one cluster, and whether a path joins them or their descendants."""
    index, solution = trial.first_solution()
    random = np.random.default_rng([trial.seed, 1])

    def walked(solutions: Solutions, sweeps: int) -> Solutions:
        walkers = Walkers(index, solutions)
        walkers.sweep([FAIR], sweeps, int(random.integers(2**62)))
        return walkers.solutions

    def with_descendants(parents: Solutions) -> Solutions:
        return np.stack([parents, *(walked(parents, _DESCENT_SWEEPS) for _ in range(ADDED[-1]))])

    starts = walked(np.tile(solution, (_PAIRS, 1)), _SPREAD_SWEEPS)
    origins = with_descendants(np.tile(starts, (len(_LAGS), 1)))
    targets = with_descendants(np.concatenate([walked(starts, lag) for lag in _LAGS]))
    ends = np.broadcast_arrays(origins[:, None], targets[None])
    found = ballistic_paths(index, *(end.reshape(-1, index.variables) for end in ends))
    found = found.reshape(ends[0].shape[:3])
    distances = (origins[0] != targets[0]).sum(axis=1)
    pairs = pd.concat(
        pd.DataFrame(
            {"added": n, "distance": distances, "found": found[: n + 1, : n + 1].any(axis=(0, 1))}
        )
        for n in ADDED
    )
    groups = pairs[pairs["distance"] > 0].groupby(["added", "distance"])["found"]
    return Outcome("complete", {"paths": groups.agg(pairs="size", found="sum").reset_index()})


def frozen(trial: Trial) -> Outcome:
    """Figure 14: the share of the variables that a walk at T = 0 has not yet flipped."""
    index, solution = trial.first_solution()
    flipped = first_flips(index, solution, trial.frozen_sweeps, trial.seed)
    times = np.union1d(2 ** np.arange(trial.frozen_sweeps.bit_length()), trial.frozen_sweeps)
    shares = ((flipped == 0) | (flipped > times[:, None])).mean(axis=1)
    return Outcome("complete", {"frozen": pd.DataFrame({"sweeps": times, "frozen": shares})})
