"""Settings typed on the command line."""

from typing import Annotated, Any

import typer

from satscope.errors import InputError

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
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        section, _, key = name.strip().rpartition(".")
        target = values.setdefault(section, {}) if section else values
        if not equals or not isinstance(target, dict):
            raise InputError(f"--config takes NAME=VALUE or SECTION.NAME=VALUE, not '{assignment}'")
        target[key] = value.strip()
    return values
