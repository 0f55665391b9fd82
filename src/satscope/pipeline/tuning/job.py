"""What a job of the study knows: its request, and what the earlier jobs found."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from satscope.errors import InputError
from satscope.pipeline.record import is_of_this_run
from satscope.pipeline.settings import Settings
from satscope.studies.tuning.members import Member, races, split

Row = dict[str, Any]
Found = dict[str, list[Row]]  # what a job leaves: lists under names that jobs may share


@dataclass(frozen=True)
class Job:
    request: dict[str, Any]
    settings: Settings
    found: Found

    @classmethod
    def read(cls, request: Path, earlier: Sequence[Path]) -> Self:
        """The count under `computed` leaves out the jobs of an earlier, interrupted run."""
        asked, found = json.loads(request.read_bytes()), Found()
        for path in earlier:
            for name, rows in json.loads(path.read_bytes()).items():
                if name != "computed" or is_of_this_run(path, request.parent):
                    found.setdefault(name, []).extend(rows)
        return cls(asked, Settings.parse(asked["settings"]), found)

    def rows(self, name: str) -> list[Row]:
        return self.found.get(name, [])

    @cached_property
    def members(self) -> list[Member]:
        rows = sorted(self.rows("members"), key=lambda row: row["instance"])
        return split([Member(**row) for row in rows], self.settings.tuning.hold_out)

    @cached_property
    def training(self) -> list[Member]:
        if not (members := [member for member in self.members if member.split == "train"]):
            raise InputError(f"tuning: no formula to train on; {self.members[0].message}")
        return members

    @cached_property
    def tested(self) -> list[Member]:
        return [member for member in self.members if member.split == "test"]

    @cached_property
    def races(self) -> list[list[Member]]:
        return races(self.training, self.settings.tuning.feature_sets)
