"""The data of an algorithm selection problem, whatever their source."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Outcome:
    """Runs under one cutoff. `seconds` means nothing where `solved` is false."""

    seconds: Floats
    solved: NDArray[np.bool_]
    cutoff: float

    def par(self, penalty: float) -> Floats:
        """Each run's PAR score: its time, or `penalty` times the cutoff if it is unsolved."""
        return np.where(self.solved, self.seconds, penalty * self.cutoff)

    def delayed(self, seconds: Floats) -> "Outcome":
        """The same runs, started `seconds` later. One that reaches the cutoff is lost."""
        total = self.seconds + seconds
        return Outcome(total, self.solved & (total < self.cutoff), self.cutoff)

    def of(self, picks: Indices | int) -> "Outcome":
        """From a matrix of runs, the picked column of each row."""
        at = np.arange(len(self.seconds)), picks
        return Outcome(self.seconds[at], self.solved[at], self.cutoff)


@dataclass(frozen=True)
class Scenario:
    """Every array has a row for each distinct formula."""

    solvers: tuple[str, ...]
    runs: Outcome  # a column a solver, with no holes
    features: Floats  # a column a feature, NaN where unknown
    costs: Floats  # the seconds that all of a row's features took
    groups: Indices  # the family, numbered from 0
