"""`satscope decompose`"""

import math
from pathlib import Path
from typing import Annotated

import typer

from satscope.atomic import write_text
from satscope.cli.output import FormatOption, OutputOption, SeedOption, check_output, emit
from satscope.cli.settings import FormulaArgument, nested
from satscope.errors import InputError
from satscope.progress import say

_COLUMNS = {
    "status": str,
    "satisfied_fraction": float,
    "unsatisfied": int,
    "clauses": int,
    "clusters": int,
    "largest_cluster": int,
    "noise_variables": int,
    "seconds": float,
}
_COMPLETE_COLUMNS = {"loop_unsatisfied": int, "conflicts": int, "cdcl_seconds": float}


def decompose(
    file: FormulaArgument,
    complete: Annotated[
        bool, typer.Option("--complete", help="Let CaDiCaL go on, to a checked model or unsat.")
    ] = False,
    time_limit: Annotated[
        float | None, typer.Option(help="Wall-clock seconds for --complete. Default: none.")
    ] = None,
    neighbourhood: Annotated[
        str | None, typer.Option(help="hamming (the default), euclidean or louvain.")
    ] = None,
    radius: Annotated[
        int | None,
        typer.Option(help="Hamming: shared clauses (1). Euclidean: variable numbers (50)."),
    ] = None,
    density: Annotated[
        float | None,
        typer.Option(help="Variables below this multiple of the mean density are noise (0)."),
    ] = None,
    simplify: Annotated[
        bool, typer.Option("--simplify", help="First apply DPLL's unit and pure literal rules.")
    ] = False,
    config: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Another setting, such as dpll_limit=16."),
    ] = None,
    assignment: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Save the assignment, as DIMACS literals ending in 0."),
    ] = None,
    seed: SeedOption = 0,
    style: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Solve a formula cluster by cluster. The result is a model only if the status is sat."""
    from satscope.api import decomposition
    from satscope.studies.decomposition.settings import LoopSettings

    check_output(output)
    check_output(assignment)
    named = [path.resolve() for path in (Path(file), output, assignment) if path]
    if len(set(named)) < len(named):
        raise InputError("the formula, --output and --assignment must be different files")
    given = nested([entry.removeprefix("decomposition.") for entry in config or ()])
    flags = {"neighbourhood": neighbourhood, "radius": radius, "density": density}
    given |= {name: value for name, value in flags.items() if value is not None}
    settings = LoopSettings.parse(given | ({"simplify": True} if simplify else {})).model_dump()
    seconds = math.inf if time_limit is None else time_limit
    found = decomposition.decompose(file, complete=complete, seconds=seconds, seed=seed, **settings)
    if found.message:
        say(found.message)
    if assignment:
        target = assignment.resolve() if assignment.is_file() else assignment
        write_text(target, " ".join(map(str, [*found.assignment, 0])) + "\n")
    columns = _COLUMNS | (_COMPLETE_COLUMNS if complete else {})
    emit([found.row()], columns, style, output, settings | {"seed": seed})
