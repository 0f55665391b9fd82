"""`satscope tune`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from satscope.cli.settings import FormulaArgument


def tune(
    file: FormulaArgument,
    model: Annotated[Path, typer.Option(help="The tuning.model of the target `tuning`.")],
) -> None:
    """Print the tuned solver's flags for a formula: minisat $(satscope tune F --model M) F"""
    from satscope.api import tuning

    print(shlex.join(tuning.tune(file, model).flags))
