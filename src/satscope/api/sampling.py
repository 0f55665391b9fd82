"""`satscope sample` and `satscope clusters` as Python functions."""

from typing import Any

from satscope.formula.cnf import Formula
from satscope.formula.dimacs import FilePath, as_formula
from satscope.studies.landscape import survey
from satscope.studies.landscape.clusters import Landscape
from satscope.studies.landscape.settings import SurveySettings


def survey_clusters(source: Formula | FilePath, *, seed: int = 0, **settings: Any) -> Landscape:
    """A formula's clusters of solutions. `settings` are those under `survey` in `config.yaml`.

    >>> landscape = survey_clusters("a.cnf", effort=4)
    >>> landscape.status, landscape.log_count, landscape.weights
    >>> landscape.sample(1000, seed=1)  # a row of booleans a solution, from variable 1
    """
    checked = SurveySettings.parse(settings)
    formula = as_formula(source)
    return survey.survey(formula, checked, seed)
