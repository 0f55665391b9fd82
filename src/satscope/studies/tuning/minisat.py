"""MiniSat 2.2's parameters, and the same in the terms of PySAT's Ergo."""

import math
from collections.abc import Mapping
from typing import Any

from satscope.studies.tuning.space import Parameter, Value

COMMAND = "minisat {flags} {cnf} {model}"

PARAMETERS: dict[str, dict[str, Any]] = {
    "var-decay": {
        "default": 0.95,
        "grid": [0.85, 0.95, 0.99, 0.999],
        "sweep": [0.5, 0.7, 0.85, 0.95, 0.99, 0.999],
        "flag": "-var-decay={value}",
    },
    "cla-decay": {
        "default": 0.999,
        "grid": [0.99, 0.999],
        "sweep": [0.5, 0.9, 0.99, 0.999, 0.9999],
        "flag": "-cla-decay={value}",
    },
    "luby": {"default": True, "grid": [True, False], "flag": "-luby", "flag_if_false": "-no-luby"},
    "rfirst": {
        "default": 100,
        "grid": [10, 100],
        "sweep": [3, 10, 30, 100, 300, 1000],
        "flag": "-rfirst={value}",
    },
    "rinc": {
        "default": 2,
        "grid": [1.5, 5],
        "sweep": [1.1, 1.5, 2, 5, 15],
        "flag": "-rinc={value}",
        "needs": {"luby": False},
    },
}

# Open intervals, as `minisat --help` gives them. Ergo checks none.
_RANGES = {"var-decay": (0, 1), "cla-decay": (0, 1), "rfirst": (0, 2**31), "rinc": (1, math.inf)}


def is_own(name: str, parameter: Parameter) -> bool:
    return name in PARAMETERS and parameter.flag == PARAMETERS[name]["flag"]


def check(name: str, parameter: Parameter) -> None:
    if name not in _RANGES:
        return
    low, high = _RANGES[name]
    kinds = (int,) if name == "rfirst" else (int, float)
    for value in parameter.values:
        if type(value) not in kinds or not low < float(value) < high:
            number = "a whole number" if name == "rfirst" else "a number"
            raise ValueError(f"{name} takes {number} between {low} and {high}, not {value!r}")


def ergo_options(values: Mapping[str, Value]) -> dict[str, Value]:
    given = {name: fields["default"] for name, fields in PARAMETERS.items()} | dict(values)
    return {
        "emulate": "m2.2",
        "var-decay": float(given["var-decay"]),
        "cla-decay": float(given["cla-decay"]),
        "restart-policy": "luby" if given["luby"] else "geom",
        "restart-first": int(given["rfirst"]),
        "restart-inc": float(given["rinc"]),
    }
