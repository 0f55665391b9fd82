"""description.txt: the cutoffs, the algorithms and the feature steps."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from satscope.errors import InputError
from satscope.settings import unknown
from satscope.tables.aslib.arff import fault, read_text

_NOTHING = ("", "?", "~", "null")
_BARE_QUESTION_MARK = re.compile(r"(?<=:)[ \t]+\?[ \t]*$", re.M)  # the format's own, but not YAML


@dataclass(frozen=True)
class FeatureStep:
    provides: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()


@dataclass(frozen=True)
class Description:
    name: str
    cutoff: float
    algorithms: tuple[str, ...]
    steps: Mapping[str, FeatureStep]  # each after those that it requires
    default_steps: tuple[str, ...]
    features_cutoff: float | None = None
    measure: str = "runtime"  # the column of algorithm_runs.arff


def read_description(path: Path) -> Description:
    try:
        facts = _facts(yaml.load(_BARE_QUESTION_MARK.sub("", read_text(path)), yaml.BaseLoader))
        return _description(facts, path.absolute().parent.name)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise fault(path, line, f"not YAML ({error.problem})") from None
    except InputError:
        raise
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path}: {error}") from None


def to_yaml(description: Description) -> str:
    steps = description.steps
    facts = {
        "scenario_id": description.name,
        "performance_measures": [description.measure],
        "maximize": [False],
        "performance_type": ["runtime"],
        "algorithm_cutoff_time": description.cutoff,
        "algorithm_cutoff_memory": "?",
        "features_cutoff_time": description.features_cutoff or "?",
        "features_cutoff_memory": "?",
        "number_of_feature_steps": len(steps),
        "feature_steps": {
            name: {"provides": list(step.provides)}
            | ({"requires": list(step.requires)} if step.requires else {})
            for name, step in steps.items()
        },
        "default_steps": list(description.default_steps),
        "features_deterministic": [name for step in steps.values() for name in step.provides],
        "features_stochastic": [],
        "metainfo_algorithms": {
            name: {"configuration": "", "deterministic": True} for name in description.algorithms
        },
    }
    return yaml.safe_dump(facts, sort_keys=False)


def _description(facts: Mapping[str, Any], folder: str) -> Description:
    measure = _first(facts, "performance_measures") or "runtime"
    kind = _first(facts, "performance_type") or "runtime"
    if kind.lower() != "runtime" or _first(facts, "maximize").lower() in ("true", "yes"):
        raise ValueError(
            f"'{measure}' is a measure of quality; satscope selects only for the shortest runtime"
        )
    if not (cutoff := _seconds(facts, "algorithm_cutoff_time")):
        raise ValueError("algorithm_cutoff_time must be given, and above 0")
    steps = {
        name: FeatureStep(*(_names(_facts(step), key) for key in ("provides", "requires")))
        for name, step in _mapping(facts.get("feature_steps")).items()
    }
    if not steps:
        raise ValueError("feature_steps names no step")
    defaults = _names(facts, "default_steps") if "default_steps" in facts else tuple(steps)
    for name in (*defaults, *(name for step in steps.values() for name in step.requires)):
        if name not in steps:
            raise ValueError(unknown("feature step", name, steps))
    return Description(
        _first(facts, "scenario_id") or folder,
        cutoff,
        tuple(_mapping(facts.get("metainfo_algorithms")))
        or _names(facts, "algorithms_deterministic") + _names(facts, "algorithms_stochastic"),
        _in_order(steps),
        defaults,
        _seconds(facts, "features_cutoff_time"),
        measure,
    )


def _in_order(steps: Mapping[str, FeatureStep]) -> dict[str, FeatureStep]:
    """As listed, but that what a step requires moves in front of it."""
    ordered: dict[str, FeatureStep] = {}

    def place(name: str, waiting: Sequence[str]) -> None:
        if name in waiting:
            raise ValueError(f"feature steps form a cycle: {' requires '.join([*waiting, name])}")
        if name not in ordered:
            for needed in steps[name].requires:
                place(needed, [*waiting, name])
            ordered[name] = steps[name]

    for name in steps:
        place(name, [])
    return ordered


def _mapping(value: Any) -> dict[str, Any]:
    if value is not None and value not in _NOTHING and not isinstance(value, dict):
        raise ValueError(f"expected lines of 'name: value', not {str(value)[:60]!r}")
    return value if isinstance(value, dict) else {}


def _facts(value: Any) -> dict[str, Any]:
    return {key.lower(): fact for key, fact in _mapping(value).items()}


def _names(facts: Mapping[str, Any], key: str) -> tuple[str, ...]:
    value = facts.get(key, "")
    items = [item.strip() for item in value.split(",")] if isinstance(value, str) else value
    if not all(isinstance(item, str) for item in items):
        raise ValueError(f"{key} must be a list of names")
    return () if value in _NOTHING else tuple(dict.fromkeys(filter(None, items)))


def _first(facts: Mapping[str, Any], key: str) -> str:
    return next(iter(_names(facts, key)), "")


def _seconds(facts: Mapping[str, Any], key: str) -> float | None:
    if (text := facts.get(key, "")) in _NOTHING:
        return None
    try:
        if 0 <= (seconds := float(text)) < math.inf:
            return seconds
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{key} must be a number of seconds, not {text!r}")
