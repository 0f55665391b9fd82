"""`satscope features`"""

import os
from typing import Annotated

import typer

from satscope.cli.output import FormatOption, OutputOption, SeedOption, check_output, emit
from satscope.cli.settings import SetOption, SettingsOption, nested
from satscope.errors import InputError
from satscope.progress import say


def features(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="PATH...", help="Files, folders, or - for standard input."),
    ],
    feature_set: SetOption = "structure",
    details: Annotated[
        bool, typer.Option("--details", help="Add fits, verdicts and CPU costs.")
    ] = False,
    threads: Annotated[int | None, typer.Option(min=1, help="Default: every core.")] = None,
    seed: SeedOption = 0,
    config: SettingsOption = None,
    style: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Compute features, a row a file. Exits with 1 if any file is refused."""
    from satscope.features.extract import file_columns, measure_files
    from satscope.features.groups import groups_of
    from satscope.features.settings import FeatureSettings

    check_output(output)
    for word in paths:
        name, equals, _ = word.partition("=")
        if equals and name in FeatureSettings.names() and not os.path.lexists(word):
            raise InputError(f"'{word}' is a setting, and each needs its own --config before it")
    groups = groups_of(feature_set.split(","))
    settings = FeatureSettings.parse({"seed": seed} | nested(config))
    rows = measure_files(paths, groups, settings, threads or os.cpu_count() or 1)
    emit(rows, file_columns(groups, details), style, output, settings.model_dump())
    refusals = [str(row["message"]) for row in rows if row["status"] != "ok"]
    if refusals:
        say("\n".join(f"refused: {message}" for message in refusals))
        raise typer.Exit(1)
