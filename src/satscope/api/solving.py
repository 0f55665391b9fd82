"""`satscope solve` and `satscope select train` as Python functions."""

import math
import shlex
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from satscope.features.settings import FeatureSettings
from satscope.formula.cnf import Formula
from satscope.formula.dimacs import FilePath, as_formula
from satscope.progress import say
from satscope.solvers.builtin import BUILTIN
from satscope.solvers.runs import External
from satscope.solvers.turns import Log
from satscope.studies.model_file import Arrays, load_model
from satscope.studies.selection.model import Model
from satscope.studies.selection.solving import solve_formula
from satscope.studies.tuning.model import Tuner
from satscope.studies.tuning.solving import solve_tuned

_MODELS: dict[str, Callable[[bytes, Arrays], Model | Tuner]] = {
    "portfolio": Model.built,
    "tuning": Tuner.built,
}


@dataclass(frozen=True)
class Solution:
    """`status` is sat, unsat or unknown. `model` has a literal for each variable, if sat."""

    status: str
    model: list[int] | None = None


def solve(
    source: Formula | FilePath,
    model: FilePath | None = None,
    *,
    solvers: Mapping[str, str] | None = None,
    seconds: float = math.inf,
    log: Log = lambda _: None,
) -> Solution:
    """Solve by the default schedule, or with a `model` of `train_selector` or the target `tuning`.

    `solvers` gives the command line of each external solver that the model needs. Reading counts
    towards `seconds`.
    """
    start = time.monotonic()
    trained = None if model is None else load_model(Path(model), _MODELS)
    formula = as_formula(source)
    seconds = max(0, seconds - (time.monotonic() - start))
    if isinstance(trained, Tuner):
        run = solve_tuned(formula, trained, solvers or {}, seconds, log)
    else:
        external = {name: External.parse(line) for name, line in (solvers or {}).items()}
        run = solve_formula(formula, trained, external, seconds, log)
    if run is None or run.model is None:
        return Solution(run.status if run else "unknown")
    variables = np.arange(1, formula.variables + 1)
    return Solution("sat", np.where(run.model[1:] > 0, variables, -variables).tolist())


def train_selector(
    results: FilePath, model: FilePath, *, solvers: Collection[str] = (), seed: int = 0
) -> None:
    """Train `auto` on the features and runtimes of a run, or on some of its `solvers`."""
    from satscope.pipeline.selection import read_run
    from satscope.studies.selection.training import train_portfolio

    features, runtimes = read_run(Path(results))
    recorded = {n: v for n, v in features.settings.items() if n in FeatureSettings.model_fields}
    trained, notes = train_portfolio(
        features.rows, runtimes.rows, FeatureSettings.parse(recorded), solvers, seed
    )
    trained.save(Path(model))
    header = trained.header
    command = ["satscope", "solve", "FILE", "--model", str(model)]
    for name in header.solvers:
        command += [] if name in BUILTIN else ["--solver", f"{name}=COMMAND"]
    choice = (
        f"It chooses by {len(header.features)} features."
        if header.features
        else "No feature is worth its time on these runs, so every formula gets the same schedule."
    )
    say(
        "\n".join(
            [
                *notes,
                f"Wrote {model}: {len(trained.policy.log_times):,} formulas, "
                f"{len(header.solvers)} solvers. {choice}",
                f"To use it: {shlex.join(command)}",
            ]
        )
    )
