"""Cross-validation: each pick is made by a selector that was fitted without that row's fold."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from sklearn.base import clone

from satscope.arrays import Floats, Positions
from satscope.studies.selection.selectors import Selector


def grouped_folds(groups: Positions, folds: int, seed: int) -> Positions:
    """Each row's fold. The `groups`, numbered from 0, are dealt out whole in a seeded order."""
    return (np.random.default_rng(seed).permutation(int(groups.max()) + 1) % folds)[groups]


def held_out_picks(
    selector: Selector, features: Floats, times: Floats, folds: Positions, threads: int = 1
) -> Positions:
    """The solver picked for each row. `folds` must hold at least two values."""
    picks = np.empty(len(folds), np.intp)

    def pick(fold: int) -> None:
        test = folds == fold
        picks[test] = clone(selector).fit(features[~test], times[~test]).predict(features[test])

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(pick, np.unique(folds)))
    return picks
