"""A solver's parameters, and the settings that they span."""

import math
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from satscope.settings import Section
from satscope.values import Listed

Value = bool | int | float | str
Setting = tuple[Value, ...]  # a value for each parameter, in their order
MAX_GRID = 2000
_SWITCH = {"true": True, "yes": True, "false": False, "no": False}


def _as_typed(value: Any) -> Any:
    """`--config` hands over text, and YAML takes 1e3 for text."""
    if not isinstance(value, str):
        return value
    if value.lower() in _SWITCH:
        return _SWITCH[value.lower()]
    if not re.fullmatch(r"-?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", value):
        return value
    return int(float(value)) if float(value).is_integer() else float(value)


Typed = Annotated[Value, BeforeValidator(_as_typed)]


class Parameter(Section):
    """`flag` holds `{value}`, or else it turns a switch on, as `flag_if_false` turns it off.

    The parameter stays at its default unless the others have the values in `needs`.
    """

    default: Typed
    grid: Annotated[tuple[Typed, ...], Listed, Field(min_length=1)]
    sweep: Annotated[tuple[Typed, ...], Listed] = ()
    flag: str
    flag_if_false: str | None = None
    needs: Annotated[dict[str, Typed], BeforeValidator(lambda value: value or {})] = Field({})

    @model_validator(mode="after")
    def _flag_shows_the_value(self) -> Self:
        if self.flag_if_false is None and "{value}" not in self.flag:
            raise ValueError("flag needs {value} in it, unless a switch also has flag_if_false")
        if self.flag_if_false is not None and not all(isinstance(v, bool) for v in self.values):
            raise ValueError("a switch takes only true and false")
        self.words(self.default)
        return self

    @property
    def values(self) -> tuple[Value, ...]:
        return (self.default, *self.grid, *self.sweep)

    @property
    def is_numeric(self) -> bool:
        return not any(isinstance(value, bool | str) for value in self.values)

    @property
    def levels(self) -> list[Value]:
        """The default and the grid's values, in rising order if they have one."""
        distinct = list(dict.fromkeys((self.default, *self.grid)))
        return sorted(distinct) if self.is_numeric else distinct

    def words(self, value: Value) -> list[str]:
        flag = self.flag if value or self.flag_if_false is None else self.flag_if_false
        return [word.replace("{value}", text(value)) for word in shlex.split(flag)]


def text(value: Value) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).lower() if isinstance(value, bool) else str(value)


@dataclass(frozen=True)
class Space:
    parameters: Mapping[str, Parameter]

    @property
    def default(self) -> Setting:
        return tuple(parameter.default for parameter in self.parameters.values())

    @cached_property
    def grid(self) -> list[Setting]:
        """Every combination of the grid's values, after the default."""
        axes = [parameter.grid for parameter in self.parameters.values()]
        if (size := math.prod(map(len, axes))) > MAX_GRID:
            raise ValueError(f"the grid has {size:,} settings, and the limit is {MAX_GRID:,}")
        return list(dict.fromkeys([self.default, *map(self.effective, product(*axes))]))

    def sweeps(self) -> list[tuple[str, Value, Setting]]:
        """Each parameter at each of its values, with the others at their defaults or its needs."""
        defaults = self.named(self.default)
        return [
            (name, value, tuple((defaults | parameter.needs | {name: value}).values()))
            for name, parameter in self.parameters.items()
            for value in dict.fromkeys(parameter.sweep or parameter.grid)
        ]

    def effective(self, setting: Setting) -> Setting:
        values = self.named(setting)
        return tuple(
            values[name] if parameter.needs.items() <= values.items() else parameter.default
            for name, parameter in self.parameters.items()
        )

    def named(self, setting: Setting) -> dict[str, Value]:
        return dict(zip(self.parameters, setting, strict=True))

    def flags(self, setting: Setting) -> list[str]:
        pairs = zip(self.parameters.values(), setting, strict=True)
        return [word for parameter, value in pairs for word in parameter.words(value)]

    def label(self, setting: Setting) -> str:
        return " ".join(f"{name}={text(value)}" for name, value in self.named(setting).items())
