"""`satscope generate`: a subcommand for each kind of formula, built when it is asked for."""

import sys
from inspect import Parameter, Signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from satscope.cli.output import none_for_a_dash

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

_OUTPUT = Parameter(
    "output",
    Parameter.KEYWORD_ONLY,
    default=None,
    annotation=Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            dir_okay=False,
            help="Save here instead of printing; .gz, .bz2, .xz and .zst compress.",
        ),
    ],
)


class _Kinds(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        from satscope.formula.generators import KINDS

        return list(KINDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        from satscope.formula.generators.kinds import find_kind

        def command(output: Path | None, **parameters: Any) -> None:
            _write(cmd_name, parameters, output)

        kind = find_kind(cmd_name)
        options = [_option(name, field) for name, field in kind.parameters.model_fields.items()]
        vars(command)["__signature__"] = Signature([*options, _OUTPUT])
        command.__annotations__ = {}
        single = typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(cmd_name, help=kind.build.__doc__)(command)
        return typer.main.get_command(single)


def _option(name: str, field: "FieldInfo") -> Parameter:
    from satscope.formula.generators.recipe import option

    least, most = (
        next((getattr(limit, side) for limit in field.metadata if hasattr(limit, side)), None)
        for side in ("ge", "le")
    )
    declaration = typer.Option(
        field.default, option(name), help=field.description, min=least, max=most
    )
    return Parameter(name, Parameter.KEYWORD_ONLY, default=declaration, annotation=field.annotation)


def _write(kind: str, parameters: dict[str, Any], output: Path | None) -> None:
    from satscope.formula.generators import Recipe
    from satscope.formula.writer import write_dimacs

    recipe = Recipe.parse(kind, **parameters)
    write_dimacs(recipe.build(), none_for_a_dash(output) or sys.stdout.buffer, [recipe.command])
    sys.stdout.flush()


app = typer.Typer(
    cls=_Kinds,
    help="Write a seeded formula as DIMACS.",
    subcommand_metavar="KIND [PARAMETERS]",
    no_args_is_help=True,
    rich_markup_mode=None,
)
