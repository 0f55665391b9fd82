"""The base of every group of settings: frozen, validated, and strict about names."""

import difflib
from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import to_jsonable_python

from satscope.errors import InputError


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is not among `known`, and suggest the closest one or list them all."""
    choices = list(known)
    close = difflib.get_close_matches(name.lower(), choices, n=1)
    advice = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(choices)}"
    return f"unknown {kind} '{name}'; {advice}"


class Section(BaseModel):
    """A group of settings. A subclass declares each name, type, range and default once."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        defer_build=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
    )

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Validate `values`, raising an `InputError` with one line a fault."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise InputError("\n".join(map(_describe, error.errors()))) from None

    def pick(self, names: Iterable[str]) -> dict[str, Any]:
        """The named settings as plain data; a nested one is named `section.name`."""
        values = {name: attrgetter(name)(self) for name in names}
        return dict(to_jsonable_python(values))

    @classmethod
    def names(cls) -> list[str]:
        """Every setting here, and those of nested sections as `section.name`."""
        names = list(cls.model_fields)
        for name, field in cls.model_fields.items():
            if isinstance(field.annotation, type) and issubclass(field.annotation, Section):
                names += [f"{name}.{inner}" for inner in field.annotation.names()]
        return names

    @model_validator(mode="before")
    @classmethod
    def _check_names(cls, values: Any) -> Any:
        if values is None:  # a YAML section whose lines are all commented out
            return {}
        if isinstance(values, Mapping):
            strangers = [str(name) for name in values if name not in cls.model_fields]
            if strangers:
                raise ValueError("\n".join(unknown("setting", s, cls.names()) for s in strangers))
        return values


def _describe(fault: Mapping[str, Any]) -> str:
    place = ".".join(map(str, fault["loc"]))
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
    elif fault["type"] == "missing":
        cause = "a value is required"
    elif fault["type"] in ("int_parsing", "float_parsing"):
        kind = "integer, such as 3000" if fault["type"] == "int_parsing" else "number, such as 1.5"
        cause = f"input should be a valid {kind}, without commas or a unit, not {fault['input']!r}"
    else:
        cause = f"{fault['msg'][0].lower()}{fault['msg'][1:]}, not {fault['input']!r}"
    return f"{place}: {cause}" if place else cause
