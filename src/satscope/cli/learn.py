"""`satscope learn dnf` and `satscope learn suffix`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from satscope.cli.output import FormatOption, OutputOption, SeedOption, check_output, emit
from satscope.errors import InputError
from satscope.progress import say

app = typer.Typer(no_args_is_help=True, help="Learn a rule from a table.")

Table = Annotated[Path, typer.Argument(help="A CSV or TSV file.")]
Names = list[str] | None


@app.command()
def dnf(
    table: Table,
    label: Annotated[str, Option(metavar="COLUMN", help="The column to explain.")],
    terms: Annotated[int | None, Option(help="At most so many. Default: as needed.")] = None,
    positive: Annotated[
        str | None,
        Option(help="The class for which the rule holds. Default: 1, yes or the later of two."),
    ] = None,
    penalty: Annotated[int, Option(help="A literal must fit more rows than this.")] = 0,
    method: Annotated[str, Option(help="bisection or maxsat.")] = "bisection",
    encoding: Annotated[str, Option(help="totalizer, sequential or sorting.")] = "totalizer",
    time_limit: Annotated[
        float | None, Option(help="Seconds of search. Default: 20, or none with --conflicts.")
    ] = None,
    conflicts: Annotated[
        int | None, Option(help="A limit on work, which gives the same rule on any machine.")
    ] = None,
    splits: Annotated[int, Option(help="At most so many thresholds or categories a column.")] = 256,
    ignore: Annotated[Names, Option(metavar="COLUMN", help="Leave out. May be repeated.")] = None,
    categorical: Annotated[
        Names, Option(metavar="COLUMN", help="Take its numbers as names. May be repeated.")
    ] = None,
    seed: SeedOption = 0,
    style: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Find the DNF that fits most rows, with the fewest terms and then the fewest literals."""
    from satscope.api.rules import learn_dnf
    from satscope.studies.rules.dnf import DNF_COLUMNS

    _check_output(output, table)
    rule = learn_dnf(
        table,
        label,
        positive=positive,
        ignore=ignore or (),
        categorical=categorical or (),
        terms=terms,
        penalty=penalty,
        method=method,
        encoding=encoding,
        time_limit=time_limit,
        conflicts=conflicts,
        splits=splits,
        seed=seed,
    )
    say(rule.verdict())
    emit([rule.row()], DNF_COLUMNS, style, output)


@app.command()
def suffix(
    table: Table,
    length: Annotated[int | None, Option(help="In characters. Default: any.")] = None,
    top: Annotated[int, Option(min=1, help="List so many suffixes, the best first.")] = 1,
    stem: Annotated[str | None, Option(metavar="COLUMN", help="Default: the first.")] = None,
    form: Annotated[str | None, Option(metavar="COLUMN", help="Default: the second.")] = None,
    header: Annotated[
        bool | None, Option(help="Default: a first row whose suffix recurs is no header.")
    ] = None,
    style: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Find the suffix that turns most stems into their forms, in a table of word pairs."""
    from satscope.studies.rules.pairs import pairs_of
    from satscope.studies.rules.suffix import SUFFIX_COLUMNS, best_suffixes
    from satscope.tables.sheet import read_grid

    _check_output(output, table)
    found = best_suffixes(*pairs_of(read_grid(table), stem, form, header), length)
    emit([each._asdict() for each in found[:top]], SUFFIX_COLUMNS, style, output)


def _check_output(output: Path | None, table: Path) -> None:
    if output:
        check_output(output)
        if output.exists() and output.samefile(table):
            raise InputError(f"{output}: that is the table, and the output would replace it")
