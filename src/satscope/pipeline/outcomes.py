"""What a shard's job leaves behind: a summary line, then a line of JSON an instance."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from satscope.atomic import write_text
from satscope.errors import InputError
from satscope.tables.store import Result

RETRIED = ("failed", "crash")  # never stored, so the next run tries again


@dataclass(frozen=True)
class Outcome:
    """An instance's results in one stage; there are none unless `reading` is ok."""

    instance: str
    reading: Result
    results: dict[str, Result]
    computed: bool = False

    @classmethod
    def unfetched(cls, instance: str, cause: str) -> "Outcome":
        return cls(instance, Result("refused", f"the download failed: {cause}"), {})

    @property
    def values(self) -> dict[str, Any]:
        """What the reading and the results found, in one row without the unknown values."""
        steps = (self.reading, *self.results.values())
        return {name: v for step in steps for name, v in step.values.items() if v is not None}

    @property
    def faults(self) -> list[tuple[str, Result]]:
        steps = {"reading": self.reading} | self.results
        # A result with values is a measurement, even that of a solver's timeout.
        return [(name, r) for name, r in steps.items() if r.status != "ok" and not r.values]

    @property
    def status(self) -> str:
        return next((result.status for _, result in self.faults), "ok")

    @property
    def message(self) -> str | None:
        """The causes of its faults, or else the reader's notes."""
        if self.reading.status == "refused":
            return f"{self.instance}: {self.reading.message}"
        causes = [f"{name}: {result.message}" for name, result in self.faults]
        return f"{self.instance}: {'; '.join(causes)}" if causes else self.reading.message


@dataclass(frozen=True)
class Summary:
    instances: int
    computed: int
    problems: list[str]
    retry: bool


def write_outcomes(path: Path, outcomes: Sequence[Outcome]) -> None:
    summary = Summary(
        instances=len(outcomes),
        computed=sum(outcome.computed for outcome in outcomes),
        problems=[f"{o.status}: {o.message}" for o in outcomes if o.faults],
        retry=any(result.status in RETRIED for o in outcomes for _, result in o.faults),
    )
    write_text(path, "".join(json.dumps(x, default=vars) + "\n" for x in (summary, *outcomes)))


def read_summary(path: Path) -> Summary | None:
    """None if the job has not run. A damaged file asks for a retry."""
    try:
        with path.open(encoding="utf-8") as lines:
            return Summary(**json.loads(lines.readline()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):
        return Summary(0, 0, [], retry=True)


def read_outcomes(paths: Iterable[Path]) -> Iterator[Outcome]:
    for path in paths:
        try:
            summary, *entries = map(json.loads, path.read_bytes().splitlines())
            if len(entries) != summary["instances"]:
                raise ValueError
        except ValueError:
            path.unlink()
            raise InputError(f"{path} was damaged; repeat the command to rebuild it") from None
        for entry in entries:
            results = {name: Result(**result) for name, result in entry["results"].items()}
            yield Outcome(entry["instance"], Result(**entry["reading"]), results, entry["computed"])
