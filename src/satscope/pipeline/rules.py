"""The comparison of the rule learner's methods, as a study that reads no table."""

from satscope.pipeline.settings import Settings
from satscope.pipeline.studies import Study, Tables
from satscope.studies.rules.comparison import compare_methods


def _compare(_: Tables, settings: Settings, threads: int) -> Tables:
    return {"rules_methods": compare_methods(settings.rules, settings.seed)}


COMPARISON = Study(1, (), _compare)
