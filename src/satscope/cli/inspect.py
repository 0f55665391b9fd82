"""`satscope inspect`"""

from pathlib import Path
from typing import Annotated

import typer

from satscope.cli.output import SeedOption, check_output
from satscope.cli.settings import FormulaArgument, SetOption, SettingsOption, nested
from satscope.progress import say


def inspect(
    file: FormulaArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="Default: NAME.html, in this folder."),
    ] = None,
    feature_set: SetOption = "all",
    graphml: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also save a graph as GraphML.")
    ] = None,
    graph: Annotated[str, typer.Option(help="The graph to save: vig, cvig or cig.")] = "vig",
    seed: SeedOption = 0,
    config: SettingsOption = None,
) -> None:
    """Draw one formula as a page: communities, occurrences, N(r) and features."""
    from satscope.api import formulas
    from satscope.formula.dimacs import read_dimacs

    name = "formula" if file == "-" else Path(file).name
    page = output or Path(f"{name}.html")
    check_output(page)
    check_output(graphml)
    formula, settings = read_dimacs(file), {"seed": seed} | nested(config)
    if graphml:
        formulas.write_graphml(formula, graphml, graph, **settings)
        say(f"Wrote {graphml}")
    formulas.inspect_formula(formula, page, feature_set, title=name, **settings)
    print(page)
