"""Solve one formula by a schedule of solvers: a trained model's, or the default one."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.settings import unknown
from satscope.solvers.builtin import BUILTIN
from satscope.solvers.runs import Run, Solver
from satscope.solvers.turns import FOREVER, LAST_RESORTS, Log, Turn, take_turns
from satscope.studies.selection.model import Model

# Kissat is the best all-rounder; local search gets a turn for the random formulas that it misses.
_DEFAULT: tuple[Turn, ...] = (("kissat", 0.5), ("asat", 0.5))


def solve_formula(
    formula: Formula,
    model: Model | None,
    external: Mapping[str, Solver],
    seconds: float = math.inf,
    log: Log = lambda _: None,
) -> Run | None:
    """The first run that answers, with a checked model if SAT; None if the time runs out."""
    named = dict.fromkeys([*(model.header.solvers if model else dict(_DEFAULT)), *LAST_RESORTS])
    for name in sorted(set(external) - set(named)):
        raise InputError(f"no schedule would run it: {unknown('solver', name, named)}")
    deadline = time.monotonic() + seconds
    planned = _turns(formula, model, {**BUILTIN, **external}, seconds, log) if model else _DEFAULT
    return take_turns(formula, planned, external, deadline, log)


def _turns(
    formula: Formula, model: Model, solvers: Mapping[str, Solver], seconds: float, log: Log
) -> Iterator[Turn]:
    """The features are computed only if the presolver fails. The last complete solver runs on."""
    header, start = model.header, time.monotonic()
    usable = [name for name in header.solvers if name in solvers]
    if not usable:
        options = " ".join(f"--solver '{name}=COMMAND'" for name in header.solvers)
        raise InputError(f"give at least one of the model's solvers: {options}")
    if absent := [name for name in header.solvers if name not in solvers]:
        log(f"left out for want of a --solver NAME=COMMAND: {', '.join(absent)}")
    horizon = min(seconds, header.cutoff)
    scale = horizon / header.cutoff
    if header.presolver and header.presolver[0] in usable:
        yield header.presolver[0], header.presolver[1] * scale
    columns = [header.solvers.index(name) for name in usable]
    policy = replace(model.policy, log_times=model.policy.log_times[:, columns])
    features, measured = header.measure(formula, log, header.patience * scale)
    left = max(horizon - (time.monotonic() - start), horizon / 2)
    (schedule,) = policy.schedules(features, measured, np.array([left / header.cutoff]))
    turns = [(usable[solver], share * left) for solver, share in schedule]
    log("schedule: " + ", ".join(f"{name} {allowed:.3g} s" for name, allowed in turns))
    yield from turns[:-1]
    if turns[-1][0] not in header.complete:
        yield turns[-1]
    finishers = [name for name in (turns[-1][0], *header.complete) if name in header.complete]
    yield from ((name, FOREVER) for name in finishers if name in usable)
