"""`satscope run` and `satscope config`"""

import sys
from typing import Annotated

import typer

from satscope.errors import InputError
from satscope.pipeline.launch import run_workflow, workflow_folder

_PRESETS = {file.stem: file for file in sorted(workflow_folder().glob("presets/*.yaml"))}


def run(context: typer.Context) -> None:
    """Run the workflow in this folder. Takes Snakemake's targets and arguments.

    \b
    satscope run                              the demonstration
    satscope run --config instances=FOLDER    your instances: a folder, or a CSV or TSV sheet
    satscope run features --cores 8           one table only
    satscope run --configfile my.yaml -n      a dry run with settings from a file
    """
    raise typer.Exit(run_workflow(*context.args))


def config(
    preset: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"Print a whole experiment: {', '.join(_PRESETS)}."),
    ] = None,
) -> None:
    """Print every setting with its default; save it as config.yaml and edit it."""
    if preset is not None and preset not in _PRESETS:
        from satscope.settings import unknown

        raise InputError(unknown("preset", preset, _PRESETS))
    file = _PRESETS[preset] if preset else workflow_folder() / "config.yaml"
    sys.stdout.write(file.read_text(encoding="utf-8"))
