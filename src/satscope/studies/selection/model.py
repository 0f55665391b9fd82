"""A trained portfolio, as it is saved and loaded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from satscope.studies.likeness import Likeness
from satscope.studies.model_file import Arrays, ModelHeader, save_model
from satscope.studies.selection.policy import Policy


class Header(ModelHeader):
    kind: str = "portfolio"
    solvers: list[str] = Field(min_length=1)
    complete: list[str]  # the solvers that can answer UNSAT, the best in training first
    cutoff: float = Field(gt=0, le=1e7)
    presolver: tuple[str, float] | None
    patience: float = Field(gt=0, le=1e7)  # the seconds after which the features are stopped


@dataclass(frozen=True)
class Model:
    header: Header
    policy: Policy

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"log_times": self.policy.log_times}
        arrays |= vars(self.policy.likeness) if self.policy.likeness else {}
        save_model(path, self.header, arrays)

    @classmethod
    def built(cls, text: bytes, arrays: Arrays) -> Self:
        header = Header.model_validate_json(text)
        policy = Policy(Likeness.of(arrays) if header.features else None, arrays["log_times"])
        if policy.log_times.shape[1:] != (len(header.solvers),):
            raise ValueError("its times do not match its solvers")
        return cls(header, policy)
