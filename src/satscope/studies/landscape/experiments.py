"""The paper's experiments. Each is made on one formula of random 3-SAT at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from satscope.solvers import asat
from satscope.studies.landscape import bias, geometry, survey, walks
from satscope.studies.landscape.trial import NoResultError, Outcome, Trial

VERSION = (1, survey.VERSION, asat.VERSION)  # raise the first if another sampler's values change


@dataclass(frozen=True)
class Experiment:
    measure: Callable[[Trial], Outcome]
    version: int  # raise it whenever its own values change
    settings: tuple[str, ...] = ("survey",)

    def run(self, trial: Trial) -> Outcome:
        try:
            return self.measure(trial)
        except NoResultError as error:
            return Outcome(str(error))


EXPERIMENTS = {
    "bias": Experiment(bias.bias, 1),
    "paths": Experiment(walks.paths, 1, ("survey.effort",)),
    "sizes": Experiment(geometry.sizes, 1),
    "ward": Experiment(geometry.ward, 1),
    "complexity": Experiment(geometry.complexity, 1),
    "overlaps": Experiment(geometry.overlaps, 1),
    "frozen": Experiment(walks.frozen, 1, ("survey.effort", "landscape.frozen_sweeps")),
}
