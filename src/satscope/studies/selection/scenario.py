"""The data of an algorithm selection problem, whatever their source."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from satscope.arrays import Floats, Positions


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

    def of(self, picks: Positions | int) -> "Outcome":
        """From a matrix of runs, the picked column of each row."""
        at = np.arange(len(self.seconds)), picks
        return Outcome(self.seconds[at], self.solved[at], self.cutoff)


@dataclass(frozen=True)
class Step:
    """Work that is paid for once and yields the features in `columns`, if any."""

    name: str
    columns: tuple[int, ...] = ()
    requires: tuple[int, ...] = ()  # earlier steps
    default: bool = True  # bought by the selectors that do not choose their steps


@dataclass(frozen=True)
class Scenario:
    """Every array has a row for each distinct formula."""

    solvers: tuple[str, ...]
    runs: Outcome  # a column a solver, with no holes
    feature_names: tuple[str, ...]
    features: Floats  # a column a feature, NaN where unknown
    steps: tuple[Step, ...]  # each after those that it requires
    step_seconds: Floats  # a column a step
    presolved: NDArray[np.bool_]  # a column a step: whether it solves the formula by itself
    groups: Positions  # the family, numbered from 0

    def rows(self, kept: NDArray[np.bool_] | Positions) -> "Scenario":
        return replace(
            self,
            runs=Outcome(self.runs.seconds[kept], self.runs.solved[kept], self.runs.cutoff),
            features=self.features[kept],
            step_seconds=self.step_seconds[kept],
            presolved=self.presolved[kept],
            groups=self.groups[kept],
        )

    def with_requirements(self, steps: Iterable[int]) -> tuple[int, ...]:
        needed = set(steps)
        for step in reversed(range(len(self.steps))):
            needed.update(self.steps[step].requires if step in needed else ())
        return tuple(sorted(needed))

    def columns(self, steps: Iterable[int]) -> list[int]:
        return sorted({column for step in steps for column in self.steps[step].columns})

    def sources(self, steps: Sequence[int]) -> list[int]:
        """For each of their `columns`, the place in `steps` of the first that yields it."""
        return [
            next(at for at, step in enumerate(steps) if column in self.steps[step].columns)
            for column in self.columns(steps)
        ]

    def seconds(self, steps: Iterable[int]) -> Floats:
        return np.asarray(self.step_seconds[:, list(steps)].sum(axis=1))

    @property
    def default_steps(self) -> tuple[int, ...]:
        return self.with_requirements(at for at, step in enumerate(self.steps) if step.default)

    @property
    def costs(self) -> Floats:
        """The seconds that each row's default steps take."""
        return self.seconds(self.default_steps)
