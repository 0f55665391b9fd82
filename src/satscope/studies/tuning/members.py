"""The formulas of a study: which are held out, and which race together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from satscope.arrays import Floats
from satscope.features.groups import columns_of, groups_of
from satscope.features.subject import Values
from satscope.studies.likeness import ranks

_MOST_CLUSTERS, _A_CLUSTER = 8, 6


@dataclass(frozen=True)
class Member:
    """`split` is train, test, copy (of an earlier formula), or None for one that is not `ok`."""

    instance: str
    family: str
    split: str | None
    status: str = "ok"
    message: str | None = None
    recipe: str | None = None
    preprocessed: str = ""  # the file, which is named for its content
    preprocessing_seconds: float | None = None
    values: Values = field(default_factory=dict)  # sizes, hash, features and their costs

    def seconds(self, feature_sets: Sequence[str]) -> float:
        steps = {name for group in groups_of(feature_sets) for name in (*group.steps, group.name)}
        return sum(float(self.values.get(f"{step}_seconds") or 0) for step in steps)


def feature_names(feature_sets: Sequence[str]) -> list[str]:
    return list(columns_of(groups_of(feature_sets), details=False))


def matrix(members: Sequence[Member], feature_sets: Sequence[str]) -> Floats:
    names = feature_names(feature_sets)
    return np.array([[m.values.get(name) for name in names] for m in members], np.float64)


def split(members: Sequence[Member], hold_out: float) -> list[Member]:
    """Hold out each family's largest formulas, where no split is given. A copy is not used."""
    first: dict[object, Member] = {}
    splits: dict[str, str | None] = {m.instance: "copy" for m in members if m.status == "ok"}
    for member in sorted(members, key=lambda m: (m.split == "test", m.instance)):
        if member.status == "ok":
            first.setdefault(member.values["gbd_hash"], member)
    for family in by_family(list(first.values())).values():
        kept = max(1, len(family) - int(hold_out * len(family) + 0.5))
        for rank, member in enumerate(sorted(family, key=lambda m: m.values["clauses"] or 0)):
            splits[member.instance] = member.split or ("train" if rank < kept else "test")
    return [replace(member, split=splits.get(member.instance)) for member in members]


def by_family(members: Sequence[Member]) -> dict[str, list[Member]]:
    families = defaultdict(list)
    for member in members:
        families[member.family].append(member)
    return dict(families)


def races(training: Sequence[Member], feature_sets: Sequence[str]) -> list[list[Member]]:
    """A race for each family, or with only one family for each of Ward's clusters."""
    families = list(by_family(training).values())
    clusters = min(_MOST_CLUSTERS, len(training) // _A_CLUSTER)
    if len(families) > 1 or clusters < 2:
        return families
    from scipy.cluster.hierarchy import fcluster, ward

    features = matrix(training, feature_sets)
    labels = fcluster(ward(ranks(features, features)), clusters, "maxclust")
    return [list(compress(training, labels == label)) for label in np.unique(labels)]
