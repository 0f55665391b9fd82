"""`satscope select`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from satscope.cli.output import FormatOption, OutputOption, Rows, SeedOption, check_output, emit
from satscope.progress import say
from satscope.tables.schema import SCHEMAS

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer(
    help="Algorithm selection: choose a solver by a formula's features.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

ScenarioArgument = Annotated[
    Path,
    typer.Argument(metavar="SCENARIO", help="An ASlib scenario's folder, or a results folder."),
]
_ON_SCREEN = ("selector", "par10", "solved", "gap_closed", "gap_closed_low", "gap_closed_high")


@app.command()
def evaluate(
    scenario: ScenarioArgument,
    selectors: Annotated[
        list[str] | None,
        typer.Option("--selector", metavar="NAME", help="May be repeated. Default: all."),
    ] = None,
    seed: SeedOption = 0,
    threads: Annotated[int | None, typer.Option(min=1, help="Default: every core.")] = None,
    style: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Cross-validate the selectors, features paid for; a row a selector, then the baselines."""
    from satscope.api.selection import evaluate_scenario

    check_output(output)
    scores = evaluate_scenario(
        scenario, ",".join(selectors or ()) or None, seed=seed, threads=threads
    )
    columns = SCHEMAS["selection"]
    if style == "table" or not (style or output):
        columns = {name: columns[name] for name in (*_ON_SCREEN, "solver")}
    emit(_rows(scores), columns, style, output, {"seed": seed, "scenario": str(scenario)})


@app.command()
def check(
    scenario: ScenarioArgument, style: FormatOption = None, output: OutputOption = None
) -> None:
    """List every hole in a scenario's files, and what an evaluation assumes in its place."""
    from satscope.pipeline.selection import read_scenario

    check_output(output)
    emit(_rows(read_scenario(scenario, 0).holes), SCHEMAS["selection_holes"], style, output)


@app.command()
def export(
    results: Annotated[Path, typer.Argument(metavar="RESULTS", help="A results folder.")],
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="New, empty, or an earlier export.")
    ],
    seed: SeedOption = 0,
) -> None:
    """Write a run's features and runtimes as an ASlib scenario."""
    from satscope.api.selection import export_scenario

    export_scenario(results, folder, seed=seed)
    say(f"Wrote the scenario to {folder}")


def _rows(table: "pd.DataFrame") -> Rows:
    """JSON has neither NaN nor infinity, so both become null."""
    finite = table.replace([float("inf"), -float("inf")], float("nan"))
    cells = finite.astype(object).where(finite.notna(), None)
    return [dict(zip(table.columns, row, strict=True)) for row in cells.to_numpy().tolist()]
