"""Which known formulas a new one resembles, by the leaves that they share in a forest."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satscope.arrays import Floats, Mask

Nodes = NDArray[np.int32]
_NEAREST = 0.3


@dataclass(frozen=True)
class Likeness:
    """A forest as plain arrays. All nodes are numbered together, and a leaf is its own child."""

    known: Floats  # the training formulas' features
    roots: Nodes
    feature: Nodes
    threshold: Floats
    children: Nodes  # by node: left, right
    leaves: Nodes  # by training formula and tree

    @classmethod
    def of(cls, arrays: Mapping[str, Any]) -> "Likeness":
        return cls(*(arrays[field.name] for field in fields(cls)))

    @classmethod
    def grown(cls, features: Floats, trees: Iterable[Any]) -> "Likeness":
        """From scikit-learn's trees, which were fitted to `ranks` of `features`."""
        parts = [tree.tree_ for tree in trees]
        roots = np.cumsum([0] + [part.node_count for part in parts[:-1]], dtype=np.int32)
        children = np.concatenate(
            [np.column_stack((p.children_left, p.children_right)) for p in parts]
        )
        first = np.repeat(roots, [part.node_count for part in parts])[:, None]
        own = np.arange(len(children))[:, None]
        forest = (
            features,
            roots,
            np.concatenate([part.feature for part in parts]).clip(0).astype(np.int32),
            np.concatenate([part.threshold for part in parts]),
            np.where(children < 0, own, children + first).astype(np.int32),
        )
        return cls(*forest, cls(*forest, np.empty((0, 0), np.int32))._descend(features))

    def weights(self, features: Floats, measured: Mask) -> Iterator[Floats]:
        """For each row, a weight for every training formula. They add up to 1.

        Part goes to the nearest by rank among those in its leaves, such as a sibling instance.
        Features that were not `measured` play no part, unlike those that came out as NaN.
        """
        known, points = ranks(self.known, self.known), ranks(self.known, features)
        for usual, point, seen in zip(self.leaf_shares(features), points, measured, strict=True):
            shares = usual if seen.all() else self._possible_shares(point, seen)
            met = np.flatnonzero(shares)
            apart = np.abs(known[met] - point).sum(axis=1, dtype=np.float64, where=seen)
            distances = apart + len(known) * max(1, seen.sum()) / 1000
            closeness = (distances.min() / distances) ** 4
            shares[met] += _NEAREST * (closeness / closeness.sum() - shares[met])
            yield shares

    def leaf_shares(self, features: Floats) -> Iterator[Floats]:
        """For each row, the weights with which the forest averages the training formulas."""
        order = np.argsort(self.leaves, axis=None, kind="stable")
        members = order // self.leaves.shape[1]
        sizes = np.bincount(self.leaves.ravel(), minlength=len(self.feature))
        starts = np.cumsum(sizes) - sizes
        for leaves in self._descend(features):
            counts = sizes[leaves]
            places = np.arange(counts.sum()) + np.repeat(
                starts[leaves] - (np.cumsum(counts) - counts), counts
            )
            shares = np.repeat(1 / np.maximum(counts, 1) / len(leaves), counts)
            yield np.bincount(members[places], shares, len(self.leaves)).astype(np.float64)

    def _possible_shares(self, point: NDArray[np.float32], seen: Mask) -> Floats:
        """`leaf_shares` of one row of ranks, which goes both ways at a feature not `seen`."""
        reached, nodes = np.zeros(len(self.feature), np.bool_), self.roots
        while len(nodes):
            reached[nodes] = True
            right = point[self.feature[nodes]] > self.threshold[nodes]
            ways = np.column_stack((~right, right)) | ~seen[self.feature[nodes], None]
            below = self.children[nodes][ways]
            nodes = below[~reached[below]]
        met = reached[self.leaves]
        return np.asarray((met / met.sum(axis=0).clip(1)).mean(axis=1))

    def _descend(self, features: Floats) -> Nodes:
        values, rows = ranks(self.known, features), np.arange(len(features))[:, None]
        nodes = np.tile(self.roots, (len(features), 1))
        while True:
            right = values[rows, self.feature[nodes]] > self.threshold[nodes]
            below = self.children[nodes, right.view(np.int8)]
            if (below <= nodes).all():
                return nodes
            nodes = np.maximum(nodes, below)


def ranks(training: Floats, features: Floats) -> NDArray[np.float32]:
    """Each value's place among the training values, since features span many magnitudes.

    An unknown value ranks last, with the unknown ones of the training set.
    """
    sides = ("left", "right")
    columns = zip(np.sort(training, axis=0).T, features.T, strict=True)
    places = [sum(np.searchsorted(known, new, side) for side in sides) for known, new in columns]  # type: ignore[call-overload]
    return np.array(places, np.float32).T
