"""`satscope solve` and `satscope select train`"""

import math
import sys
from pathlib import Path
from typing import Annotated

import typer

from satscope.cli.output import SeedOption, check_output
from satscope.cli.settings import FormulaArgument
from satscope.errors import InputError

_ANSWERS = {"sat": ("SATISFIABLE", 10), "unsat": ("UNSATISFIABLE", 20), "unknown": ("UNKNOWN", 0)}
_LITERALS_A_LINE = 20


def solve(
    file: FormulaArgument,
    model: Annotated[
        Path | None, typer.Option(help="From `satscope select train` or the target `tuning`.")
    ] = None,
    solver: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=COMMAND", help="An external solver that the model needs."),
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(min=0, help="Wall-clock seconds, with reading. Default: none.")
    ] = None,
) -> None:
    """Solve a formula, with competition output. Exits with 10 (SAT), 20 (UNSAT) or 0."""
    from satscope.api import solving

    if malformed := [entry for entry in solver or () if "=" not in entry]:
        raise InputError(f"--solver takes NAME=COMMAND, not '{malformed[0]}'")
    names = [entry.split("=", 1)[0] for entry in solver or ()]
    if len(set(names)) < len(names):
        raise InputError(f"two of --solver are named '{max(names, key=names.count)}'")
    solution = solving.solve(
        file,
        model,
        solvers=dict(entry.split("=", 1) for entry in solver or ()),
        seconds=math.inf if time_limit is None else time_limit,
        log=lambda line: print("c", *line.splitlines(), flush=True),
    )
    answer, code = _ANSWERS[solution.status]
    print("s", answer)
    if solution.model is not None:
        literals = [*solution.model, 0]
        lines = (
            literals[at : at + _LITERALS_A_LINE] for at in range(0, len(literals), _LITERALS_A_LINE)
        )
        sys.stdout.writelines(f"v {' '.join(map(str, line))}\n" for line in lines)
    raise typer.Exit(code)


def train(
    results: Annotated[Path, typer.Argument(help="A run's results folder.")] = Path("results"),
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="Where to save the model.")
    ] = Path("portfolio.model"),
    solver: Annotated[
        list[str] | None, typer.Option(help="Train on this solver. Default: all. May be repeated.")
    ] = None,
    seed: SeedOption = 0,
) -> None:
    """Train the selector `auto` on a run's features and runtimes, for `satscope solve`."""
    from satscope.api.solving import train_selector

    check_output(output)
    train_selector(results, output, solvers=solver or (), seed=seed)
