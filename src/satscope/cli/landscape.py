"""`satscope sample` and `satscope clusters`"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from satscope.cli.output import FormatOption, OutputOption, SeedOption, check_output, emit
from satscope.cli.settings import FormulaArgument
from satscope.progress import say

if TYPE_CHECKING:
    from satscope.studies.landscape.clusters import Landscape

Effort = Annotated[float, typer.Option(help="Scales the survey's budgets of work.")]
Limit = Annotated[
    int | None,
    typer.Option(help="Enumerate a formula with at most so many solutions; 0 always surveys."),
]
_EXIT_CODES = {"unsatisfiable": 20, "budget spent": 3, "incomplete": 4}
_VALUES_AT_ONCE = 1 << 22


def sample(
    file: FormulaArgument,
    count: Annotated[int, typer.Option(min=0, help="How many, with replacement.")] = 1,
    seed: SeedOption = 0,
    effort: Effort = 1,
    enumeration_limit: Limit = None,
) -> None:
    """Draw solutions as uniformly as a cluster survey allows, one a line.

    Exits with 20 if there is none, 3 if none was found, and 4 if the survey is incomplete.
    """
    from satscope.formula.writer import write_clauses

    landscape = _surveyed(file, seed, effort, enumeration_limit)
    step = max(1, _VALUES_AT_ONCE // max(1, landscape.formula.variables))
    for done in range(0, count if landscape.clusters else 0, step):
        write_clauses(
            landscape.sample_lines(min(step, count - done), (seed, done)), sys.stdout.buffer
        )
    raise typer.Exit(_EXIT_CODES.get(landscape.status, 0))


def clusters(
    file: FormulaArgument,
    seed: SeedOption = 0,
    effort: Effort = 1,
    enumeration_limit: Limit = None,
    style: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """List the clusters of solutions, the largest first. Exit codes are those of `sample`."""
    from satscope.studies.landscape.clusters import CLUSTER_COLUMNS

    check_output(output)
    landscape = _surveyed(file, seed, effort, enumeration_limit)
    emit(landscape.rows(), CLUSTER_COLUMNS, style, output)
    raise typer.Exit(_EXIT_CODES.get(landscape.status, 0))


def _surveyed(file: str, seed: int, effort: float, limit: int | None) -> "Landscape":
    from satscope.api.sampling import survey_clusters

    given = {} if limit is None else {"enumeration_limit": limit}
    landscape = survey_clusters(file, seed=seed, effort=effort, **given)
    say(landscape.summary())
    return landscape
