"""What an experiment is given for one formula, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satscope.formula.cnf import Formula
from satscope.formula.simplify import Index
from satscope.solvers.asat import Asat
from satscope.studies.landscape import sources
from satscope.studies.landscape.clusters import Landscape
from satscope.studies.landscape.settings import SurveySettings
from satscope.studies.landscape.survey import survey


@dataclass(frozen=True)
class Outcome:
    """Rows by table. A row without a `status` of its own has that of the whole."""

    status: str
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)


class NoResultError(Exception):
    """The experiment cannot be made on this formula. The message is the status."""


@dataclass(frozen=True)
class Trial:
    formula: Formula
    seed: int
    settings: SurveySettings
    frozen_sweeps: int

    def survey(self, **changes: int) -> Landscape:
        """A survey with at least one cluster."""
        landscape = survey(self.formula, self.settings.model_copy(update=changes), self.seed)
        if not landscape.clusters:
            raise NoResultError(landscape.status)
        return landscape

    def first_solution(self) -> tuple[Index, NDArray[np.bool_]]:
        asat, random = Asat(self.formula), np.random.default_rng(self.seed)
        found = sources.solutions(self.formula, asat, self.settings.effort, random)
        try:
            return asat.index, next(found)
        except sources.UnsatisfiableError:
            raise NoResultError("unsatisfiable") from None
        except StopIteration:
            raise NoResultError("budget spent") from None
