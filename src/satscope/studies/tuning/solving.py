"""Solve one formula with the setting that a model predicts for it."""

import shlex
import time
from collections.abc import Mapping

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.solvers.runs import Run
from satscope.solvers.turns import Log, take_turns
from satscope.studies.tuning import minisat
from satscope.studies.tuning.model import Tuner
from satscope.studies.tuning.solver import Tunable


def solve_tuned(
    formula: Formula, tuner: Tuner, commands: Mapping[str, str], seconds: float, log: Log
) -> Run | None:
    """By the one solver in `commands`, or else by Ergo if the parameters are MiniSat's."""
    deadline, header = time.monotonic() + seconds, tuner.header
    name, line = next(iter(commands.items()), ("ergo", None))
    if len(commands) > 1:
        raise InputError("a tuning model runs one solver; give one --solver")
    if line is None and not all(minisat.is_own(*item) for item in header.parameters.items()):
        raise InputError("give the solver that was tuned, as --solver 'NAME=PROGRAM {flags} {cnf}'")
    if line is not None and "{flags}" not in line.split():
        raise InputError(f"--solver {name}: add the word {{flags}}, as in '{minisat.COMMAND}'")
    tunable = Tunable.parse(tuner.space, line)
    features, measured = header.measure(formula, log, seconds / 2)
    setting = tuner.choose(features)[0] if measured.all() else tuner.space.grid[tuner.fixed]
    log(f"setting: {shlex.join(tuner.space.flags(setting))}")
    return take_turns(
        formula, [(name, seconds)], {name: tunable.configured(setting)}, deadline, log
    )
