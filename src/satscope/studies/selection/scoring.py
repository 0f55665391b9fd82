"""Solved counts, PAR scores, the gap closed and the rank, with paired bootstrap intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from satscope.arrays import Floats
from satscope.studies.intervals import percentile_interval, resampled_means
from satscope.studies.selection.scenario import Outcome


def single_best(runs: Outcome) -> int:
    """The column with the lowest PAR-10 over all the rows, as in ASlib."""
    return int(runs.par(10).mean(axis=0).argmin())


def virtual_best(runs: Outcome) -> Outcome:
    return runs.of(runs.par(10).argmin(axis=1))


def score(
    entrants: Sequence[Sequence[Outcome]], runs: Outcome, resamples: int, seed: int
) -> pd.DataFrame:
    """A row for each entrant, measured against the solvers whose matrix is `runs`.

    An entrant has an outcome for each repetition of its validation, and they are averaged.
    `gain` is the single best's PAR-10 minus the entrant's, and `gap_closed` is its share of the
    virtual best's gain. The single best stays the same solver in every resample.
    """
    baseline = runs.of(single_best(runs)).par(10)
    measured = [
        np.mean(
            [(o.solved, o.par(2), o.par(10), baseline - o.par(10)) for o in repetitions], axis=0
        )
        for repetitions in (*entrants, [virtual_best(runs)])
    ]
    values = np.array(measured, np.float64)
    formulas = len(baseline)
    observed = _scores(values.mean(axis=-1), formulas)
    columns = dict(observed)
    for name, resampled in _scores(resampled_means(values, resamples, seed), formulas).items():
        columns[f"{name}_low"], columns[f"{name}_high"] = percentile_interval(resampled)
    rows = pd.DataFrame(columns)
    if not observed["gain"][-1]:
        rows[["gap_closed", "gap_closed_low", "gap_closed_high"]] = np.nan

    rivals = np.array([_standing(runs.of(column)) for column in range(runs.solved.shape[1])])
    ranks = [
        1 + (rivals < np.mean([*map(_standing, entrant)], axis=0)).sum(axis=0)
        for entrant in entrants
    ]
    rows = rows.iloc[:-1]
    rows[["rank", "rank_by_solved"]] = np.array(ranks)
    return rows.assign(formulas=formulas, cutoff=runs.cutoff)


def _scores(means: Floats, formulas: int) -> dict[str, Floats]:
    """`means` ends in the axes of entrant and measure; the last entrant is the virtual best."""
    solved, par2, par10, gain = np.moveaxis(means, -1, 0)
    gap = gain[..., -1:]
    closed = np.divide(gain, gap, out=np.where(gain < 0, -np.inf, 0), where=gap > 0)
    solved = np.rint(solved * formulas)
    return {"solved": solved, "par2": par2, "par10": par10, "gain": gain, "gap_closed": closed}


def _standing(outcome: Outcome) -> Floats:
    """Lower is better in both: PAR-2, and the number unsolved."""
    return np.array([outcome.par(2).mean(), (~outcome.solved).sum()])
