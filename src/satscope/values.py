"""Types of settings that accept a value as users type it."""

import re
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field


def _as_list(value: Any) -> Any:
    """Let a list be typed as `a,b` or as its only item."""
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return [] if value is None else [value] if isinstance(value, int | float | Path) else value


def _as_path(value: Any) -> Any:
    if value == "":
        raise ValueError("the path is empty")
    if isinstance(value, str) and re.search(r"[\0-\x1f]", value):
        raise ValueError(f"{value!r} has a control character; write / for \\ in a path")
    if isinstance(value, str):
        return with_slashes(value)
    return str(value) if isinstance(value, int | float | date) else value


def with_slashes(path: str, folder: Path = Path()) -> str:
    """A backslash separates folders, as on Windows, unless `path` exists in `folder` as it is."""
    return path.replace("\\", "/") if "\\" in path and not (folder / path).exists() else path


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def _sorted_once(numbers: tuple[int, ...]) -> tuple[int, ...]:
    if not numbers:
        raise ValueError("at least one value is needed")
    return tuple(sorted(set(numbers)))


def _as_number(value: Any) -> Any:
    """YAML takes 1e5 for text."""
    return float(value) if isinstance(value, str) and re.fullmatch(r"\d+[eE]\d", value) else value


Listed = BeforeValidator(_as_list)
AnyCase = BeforeValidator(_lower)
Keywords = Annotated[tuple[Annotated[str, AnyCase], ...], Listed]
OrEmpty = BeforeValidator(lambda value: value or {})
Distinct = AfterValidator(_sorted_once)
Count = Annotated[int, Field(ge=0, lt=2**31), BeforeValidator(_as_number)]
UserPath = Annotated[Path, BeforeValidator(_as_path), AfterValidator(Path.expanduser)]
