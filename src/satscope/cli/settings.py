"""The formula and the settings, as several commands take them."""

from typing import Annotated, Any

import typer

from satscope.errors import InputError
from satscope.pipeline.assignments import split_assignment

FormulaArgument = Annotated[str, typer.Argument(help="A formula, or - for standard input.")]
SetOption = Annotated[
    str, typer.Option("--set", help="structure, satzilla-base, satzilla, graph or all.")
]
SettingsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--config",
        metavar="NAME=VALUE",
        help="A setting of config.yaml, such as structure.fit_radius=8. May be repeated.",
    ),
]


def nested(assignments: list[str] | None) -> dict[str, Any]:
    """Turn `a.b=1` into `{"a": {"b": "1"}}`; validation converts the values."""
    values: dict[str, Any] = {}
    for word in assignments or ():
        fault = InputError(f"--config takes NAME=VALUE or SECTION.NAME=VALUE, not '{word}'")
        if not (parts := split_assignment(word)):
            raise fault
        (*sections, name), value = parts
        target = values
        for section in sections:
            if not isinstance(target := target.setdefault(section, {}), dict):
                raise fault
        target[name] = value.strip()
    return values
