"""The result store: one small JSON file a result, named by all that the result depends on."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from satscope.atomic import write_text
from satscope.tables.schema import FORMAT_VERSION


@dataclass(frozen=True)
class Result:
    """How one computation on one instance ended. `exceeded` holds the limit that it ran into."""

    status: str
    message: str | None = None
    values: dict[str, Any] = field(default_factory=dict)
    exceeded: dict[str, float] = field(default_factory=dict)

    def stands_under(self, limits: object) -> bool:
        """A result that ran into a limit stands until that limit is raised."""
        return all(getattr(limits, name) <= was for name, was in self.exceeded.items())


def digest(value: Any) -> str:
    """A short name for any JSON data, the same on every machine."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


class Store:
    """Results at `root/kind/ke/key.json`. Any number of processes may share one."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def get(self, kind: str, key: str) -> Result | None:
        """The stored result. An entry that is damaged counts as missing, and is computed again."""
        try:
            entry = json.loads(self.path(kind, key).read_bytes())
            return Result(**entry["result"]) if entry["check"] == digest(entry["result"]) else None
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def put(self, kind: str, key: str, result: Result) -> None:
        data = vars(result)
        entry = {"format_version": FORMAT_VERSION, "check": digest(data), "result": data}
        write_text(self.path(kind, key), json.dumps(entry))

    def path(self, kind: str, key: str) -> Path:
        return self.root.joinpath(kind, key[:2], f"{key}.json")
