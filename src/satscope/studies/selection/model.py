"""A trained portfolio as a file: a ZIP of NumPy arrays and one JSON header. It holds no code."""

import zipfile
import zlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from satscope import __version__
from satscope.atomic import replacing
from satscope.errors import InputError
from satscope.features.settings import FeatureSettings
from satscope.studies.selection.likeness import Likeness
from satscope.studies.selection.policy import Policy
from satscope.tables.schema import FORMAT_VERSION

MAX_BYTES = 4 << 30


class Header(BaseModel):
    format_version: int = FORMAT_VERSION
    satscope_version: str = __version__
    kind: Literal["portfolio"] = "portfolio"
    solvers: list[str] = Field(min_length=1)
    complete: list[str]  # the solvers that can answer UNSAT, the best in training first
    cutoff: float = Field(gt=0, le=1e7)
    presolver: tuple[str, float] | None
    groups: dict[str, int]  # the feature groups to compute, and their versions in training
    features: list[str]
    settings: FeatureSettings


@dataclass(frozen=True)
class Model:
    header: Header
    policy: Policy

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"log_times": self.policy.log_times}
        arrays |= vars(self.policy.likeness) if self.policy.likeness else {}
        with replacing(path) as scratch:
            with scratch.open("wb") as file:
                np.savez_compressed(file, **arrays)
            with zipfile.ZipFile(scratch, "a") as archive:
                archive.writestr("header.json", self.header.model_dump_json(indent=1))

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                    raise ValueError(f"it unpacks to over {MAX_BYTES >> 30} GB")
                header = Header.model_validate_json(archive.read("header.json"))
            if header.format_version > FORMAT_VERSION:
                raise ValueError(f"satscope {header.satscope_version} wrote it; upgrade")
            with np.load(path, allow_pickle=False) as arrays:
                parts = (arrays[field.name] for field in fields(Likeness))
                policy = Policy(Likeness(*parts) if header.features else None, arrays["log_times"])
            if policy.log_times.shape[1:] != (len(header.solvers),):
                raise ValueError("its times do not match its solvers")
        except ValidationError:
            raise InputError(f"{path}: not a portfolio model: its header is not valid") from None
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError) as error:
            raise InputError(f"{path}: not a model of `satscope select train`: {error}") from None
        return cls(header, policy)
