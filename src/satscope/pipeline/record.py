"""What the latest run in a results folder set out to do, and how far it has come."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from satscope.atomic import write_text
from satscope.errors import InputError
from satscope.pipeline.outcomes import read_summary

STATUS_COLUMNS = {"stage": str, "instances": int, "finished": int, "problems": int, "percent": int}
_FILE = "run.json"


@dataclass(frozen=True)
class Record:
    settings: dict[str, Any]
    directory: str  # where the run started, and so what the settings' relative paths start from
    shards: dict[str, list[str]]  # by stage: the names of its shards

    def save(self, results: Path) -> None:
        write_text(results / "work" / _FILE, json.dumps(asdict(self)))

    @classmethod
    def load(cls, results: Path) -> "Record":
        try:
            return cls(**json.loads((results / "work" / _FILE).read_bytes()))
        except (FileNotFoundError, NotADirectoryError, ValueError, TypeError):
            raise InputError(
                f"{results}: no run has started here; name its results folder"
            ) from None


def is_of_this_run(file: Path, work: Path) -> bool:
    """Whether `file` was written since the latest run saved its record in `work`."""
    return file.stat().st_mtime_ns >= (work / _FILE).stat().st_mtime_ns


def status_rows(results: Path) -> list[dict[str, Any]]:
    """A row a stage. A job that is under way counts by the lines of its log."""
    rows = []
    for stage, shards in Record.load(results).shards.items():
        instances = finished = problems = 0
        for shard in (results / "work" / stage / name for name in shards):
            if summary := read_summary(shard.with_suffix(".jsonl")):
                instances += summary.instances
                finished += summary.instances
                problems += len(summary.problems)
                continue
            with suppress(FileNotFoundError):
                instances += len(json.loads(shard.with_suffix(".json").read_bytes())["files"])
                lines = shard.with_suffix(".log").read_bytes().splitlines()
                finished += sum(line.startswith(b"done: ") for line in lines)
                problems += sum(
                    line.startswith(b"done: ") and not line.startswith(b"done: ok")
                    for line in lines
                )
        percent = 100 * finished // max(1, instances)
        rows.append(
            dict(zip(STATUS_COLUMNS, (stage, instances, finished, problems, percent), strict=True))
        )
    return rows
