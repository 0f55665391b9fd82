"""What is known of a formula's clusters, and samples drawn by their weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp, softmax

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.formula.simplify import Index, are_models
from satscope.solvers.walkers import FAIR, LANES, Solutions, Walkers

Status = Literal["exact", "complete", "incomplete", "budget spent", "unsatisfiable"]
CLUSTER_COLUMNS = {
    "cluster": int,
    "log_size": float,
    "weight": float,
    "exact": bool,
    "change": float,
}
_WITHOUT_SOLUTIONS = {
    "unsatisfiable": "unsatisfiable: the formula has no solution",
    "budget spent": "budget spent: no solution was found, and there may be none; raise the effort",
}
_UNSETTLED = 0.15
_GAPS = 64, 4096  # the fewest and the most sweeps between two draws from the same walkers


@dataclass
class Cluster:
    """`members` are all its solutions if `exact`, or else walkers that have spread over it."""

    members: Solutions
    log_size: float
    exact: bool = False
    first_seen: int = 0  # how many solutions the survey had drawn before one of this cluster
    sweeps: int = 0  # a level, in the latest integration
    change: float = 0.0  # of `log_size`, when `sweeps` last grew fourfold

    @classmethod
    def counted(cls, members: Solutions, first_seen: int = 0) -> "Cluster":
        return cls(members, float(np.log(len(members))), True, first_seen)


@dataclass(frozen=True)
class Landscape:
    status: Status
    formula: Formula
    index: Index
    clusters: list[Cluster]  # the largest first
    solutions_drawn: int = 0

    @property
    def log_count(self) -> float:
        return float(logsumexp([c.log_size for c in self.clusters])) if self.clusters else -np.inf

    @property
    def weights(self) -> NDArray[np.float64]:
        return weights_of(self.clusters)

    def rows(self) -> list[dict[str, Any]]:
        return [
            dict(zip(CLUSTER_COLUMNS, (at, c.log_size, weight, c.exact, c.change), strict=True))
            for at, (c, weight) in enumerate(
                zip(self.clusters, self.weights.tolist(), strict=True), 1
            )
        ]

    def summary(self) -> str:
        if not self.clusters:
            return _WITHOUT_SOLUTIONS[self.status]
        count, found = self.log_count, f"{len(self.clusters):,} cluster(s)"
        if self.status == "exact":
            return f"exact: {round(np.exp(count)):,} solution(s) in {found}"
        text = f"{self.status}: {found} with about e^{count:.2f} solutions"
        text += f", from {self.solutions_drawn:,} draws"
        if self.status == "incomplete":
            text += "; new clusters still added weight, so samples are biased. Raise the effort"
        elif (doubt := self.weights @ [c.change for c in self.clusters]) > _UNSETTLED:
            text += f"; the log sizes still moved by {doubt:.2f}. Raise the effort to be surer"
        return text

    def sample(self, count: int, seed: int | Sequence[int] = 0) -> Solutions:
        """Pick a cluster by its weight, and then a solution in it; with replacement."""
        if not self.clusters:
            raise InputError(self.summary())
        random = np.random.default_rng(seed)
        shares = random.multinomial(count, self.weights)
        parts = [self._draw(c, n, random) for c, n in zip(self.clusters, shares, strict=True) if n]
        samples = random.permutation(np.concatenate([self.clusters[0].members[:0], *parts]))
        if not are_models(self.formula, samples).all():
            raise RuntimeError("a sample does not satisfy the formula; this is a fault in satscope")
        return samples

    def sample_lines(self, count: int, seed: int | Sequence[int] = 0) -> Formula:
        """The same as DIMACS literals, a clause a solution."""
        variables = np.arange(1, self.formula.variables + 1, dtype=np.int32)
        literals = np.where(self.sample(count, seed), variables, -variables)
        return Formula.from_lengths(literals, np.full(count, len(variables)))

    def _draw(self, cluster: Cluster, count: int, random: np.random.Generator) -> Solutions:
        members = cluster.members
        if cluster.exact:
            return members[random.integers(len(members), size=count)]
        walkers = Walkers(self.index, members[random.permutation(LANES)[:count] % len(members)])
        draws = []
        for _ in range(-(-count // LANES)):
            walkers.sweep(
                [FAIR], int(np.clip(4 * cluster.sweeps, *_GAPS)), int(random.integers(2**62))
            )
            draws.append(walkers.solutions)
        return np.concatenate(draws)[:count]


def weights_of(clusters: list[Cluster]) -> NDArray[np.float64]:
    return np.asarray(softmax([c.log_size for c in clusters]) if clusters else [], np.float64)
