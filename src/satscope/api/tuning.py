"""`satscope tune` as a Python function."""

from dataclasses import dataclass
from pathlib import Path

from satscope.formula.cnf import Formula
from satscope.formula.dimacs import FilePath, as_formula
from satscope.progress import say
from satscope.studies.model_file import load_model
from satscope.studies.tuning.model import Tuner
from satscope.studies.tuning.space import Value


@dataclass(frozen=True)
class Tuned:
    """The value of each parameter, and the same as arguments for the solver."""

    values: dict[str, Value]
    flags: list[str]


def tune(source: Formula | FilePath, model: FilePath) -> Tuned:
    """The setting that a `model` of the target `tuning` predicts to be best for a formula."""
    tuner = load_model(Path(model), {"tuning": Tuner.built})
    (setting,) = tuner.choose(tuner.header.measure(as_formula(source), say)[0])
    return Tuned(tuner.space.named(setting), tuner.space.flags(setting))
