"""Ballistic networking: which solutions are joined by a path of single flips.

The paper walks away from two solutions and tries ballistic paths between all their descendants.
Here every solution's descendants are drawn towards a common anchor, ever more strictly, until
the walk is ballistic. Those that end in the same place are joined, so no pair is ever tried.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from satscope.formula.simplify import Index
from satscope.solvers.walkers import FAIR, LANES, Solutions, Walkers

Labels = NDArray[np.intp]
_COOLING = (FAIR, 24, 16, 12, 8, 4, 2, 1, 0)
_MAX_PAIRED = 3000
_PATIENCE = 4  # rounds in a row that join nothing, before the walks get longer


def fingerprints(solutions: Solutions) -> NDArray[np.void]:
    """Each row as one sortable value."""
    packed = np.packbits(solutions, axis=1)
    return np.pad(packed, ((0, 0), (0, 1))).view(f"V{packed.shape[1] + 1}")[:, 0]


def network(
    index: Index, solutions: Solutions, labels: Labels, longest: int, random: np.random.Generator
) -> tuple[Labels, int]:
    """Join the groups that `labels` numbers from 0. Joined ones are certainly of one cluster.

    Walks grow to `longest` sweeps a level. Returns each group's new label, and the sweeps of a
    block that were made.
    """
    renamed, sweeps, idle, work = np.arange(labels.max() + 1), 1, 0, 0
    rounds = 0
    while sweeps <= longest and renamed.max():
        groups = labels.max() + 1
        lanes = -(-2 * groups // LANES) * LANES
        owners = np.arange(lanes) % groups
        chosen, anchors = (
            _members(labels, wanted, random) for wanted in (owners, np.arange(groups))
        )
        if rounds % 2 and groups <= _MAX_PAIRED:  # half to the nearest other group, half stay
            targets = np.where(
                np.arange(lanes) // groups % 2, _nearest(solutions, labels)[owners], owners
            )
        else:  # the largest group is the likeliest to be the others' cluster too
            targets = np.full(lanes, np.bincount(renamed).argmax())
        walkers = Walkers(index, solutions[chosen])
        walkers.sweep(_COOLING, sweeps, int(random.integers(2**62)), solutions[anchors[targets]])
        work, rounds = work + len(_COOLING) * sweeps * lanes // LANES, rounds + 1
        solutions = np.concatenate((walkers.solutions, solutions[anchors]))
        labels = np.append(owners, np.arange(groups))
        _, first, places = np.unique(
            fingerprints(solutions), return_index=True, return_inverse=True
        )
        links = coo_array((np.ones(len(labels)), (labels, labels[first[places]])), (groups, groups))
        left, joined = connected_components(links, directed=False)
        renamed, labels = joined[renamed].astype(np.intp), joined[labels]
        idle = idle + 1 if groups - left <= groups // 100 else 0
        if idle == _PATIENCE:
            sweeps, idle = 4 * sweeps, 0
    return renamed, work


def _nearest(solutions: Solutions, labels: Labels) -> Labels:
    """For each group, the other one whose mean solution is closest, in exact arithmetic."""
    sizes = np.bincount(labels)
    ordered = solutions[np.argsort(labels, kind="stable")]
    sums = np.add.reduceat(ordered, np.cumsum(sizes) - sizes, dtype=np.int64)
    means = (8 * sums // sizes[:, None]).astype(np.float32)
    distances = np.square(means).sum(axis=1) - 2 * means @ means.T
    np.fill_diagonal(distances, np.inf)
    return np.asarray(distances.argmin(axis=1))


def _members(labels: Labels, wanted: Labels, random: np.random.Generator) -> Labels:
    """For each of the `wanted` labels, a random position that has it."""
    sizes = np.bincount(labels)
    places = (np.cumsum(sizes) - sizes)[wanted] + random.integers(sizes[wanted])
    return np.argsort(labels, kind="stable")[places]
