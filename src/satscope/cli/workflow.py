"""`satscope run` and `satscope config`"""

import sys

import typer

from satscope.pipeline.launch import run_workflow, workflow_folder


def run(context: typer.Context) -> None:
    """Run the workflow in this folder. Takes Snakemake's targets and arguments.

    \b
    satscope run                              the demonstration
    satscope run --config instances=FOLDER    your instances: a folder, or a CSV or TSV sheet
    satscope run features --cores 8           one table only
    satscope run --configfile my.yaml -n      a dry run with settings from a file
    """
    raise typer.Exit(run_workflow(*context.args))


def config() -> None:
    """Print every setting with its default; save it as config.yaml and edit it."""
    sys.stdout.write((workflow_folder() / "config.yaml").read_text(encoding="utf-8"))
