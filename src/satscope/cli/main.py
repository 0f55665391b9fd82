"""The `satscope` command. Subcommands import the library only once they run."""

import atexit
import gc
import os
from typing import Annotated

import typer

from satscope import __version__
from satscope.cli import (
    decompose,
    download,
    features,
    generate,
    inspect,
    landscape,
    learn,
    select,
    solve,
    tune,
    upkeep,
    workflow,
)
from satscope.errors import reported

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(features.features)
app.command()(inspect.inspect)
app.command()(solve.solve)
app.command()(tune.tune)
app.command()(decompose.decompose)
app.add_typer(learn.app, name="learn")
app.command()(landscape.sample)
app.command()(landscape.clusters)
app.command()(download.download)
app.add_typer(generate.app, name="generate")
select.app.command()(solve.train)
app.add_typer(select.app, name="select")
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(
    workflow.run
)
app.command()(workflow.config)
app.command()(upkeep.status)
app.command()(upkeep.report)
app.command()(upkeep.prune)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"satscope {__version__}")
        raise typer.Exit


@app.callback()
def _satscope(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Structure features, solver runtimes and machine-learning evaluations of SAT instances."""


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle BLAS threads spin at start-up
    gc.set_threshold(200_000)  # imports make many objects, and next to no garbage
    atexit.register(gc.freeze)
    with reported():
        app(prog_name="satscope")
