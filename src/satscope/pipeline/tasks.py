"""The unit of work that the store keeps: one result for one instance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from satscope.features.subject import Subject
from satscope.solvers.settings import RunLimits
from satscope.tables.store import Result, digest


@dataclass(frozen=True)
class Task:
    """`method` holds all that affects the result besides the formula; `kind` is its folder."""

    name: str
    kind: str
    method: dict[str, Any]
    run: Callable[[Subject], Result]
    limits: RunLimits | None = None  # what a solver's run enforces itself, in place of `limits`

    @cached_property
    def digest(self) -> str:
        return digest(self.method)[:12]

    @classmethod
    def computing(
        cls, name: str, method: dict[str, Any], compute: Callable[[Subject], dict[str, Any]]
    ) -> "Task":
        """A task that cannot fail by itself. A `name` such as `kind/100` has a shared folder."""
        return cls(
            name,
            name.partition("/")[0],
            method,
            lambda subject: Result("ok", None, compute(subject)),
        )
