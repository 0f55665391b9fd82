"""A trained model as a file: a ZIP of NumPy arrays and one JSON header. It holds no code."""

import zipfile
import zlib
from collections.abc import Callable, Mapping
from multiprocessing.sharedctypes import RawArray
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from satscope import __version__
from satscope.arrays import Floats, Mask
from satscope.atomic import replacing
from satscope.errors import InputError
from satscope.features.settings import FeatureSettings
from satscope.formula.cnf import Formula
from satscope.solvers.limited import run_function
from satscope.solvers.turns import FOREVER, Log, whole_machine
from satscope.tables.schema import FORMAT_VERSION

MAX_BYTES = 4 << 30
_SOURCES = {"portfolio": "`satscope select train`", "tuning": "the target `tuning`"}

Arrays = Mapping[str, Any]
Built = TypeVar("Built")


class Stamp(BaseModel):
    format_version: int = FORMAT_VERSION
    satscope_version: str = __version__
    kind: str


class ModelHeader(Stamp):
    groups: dict[str, int]  # the feature groups to compute, and their versions in training
    features: list[str]
    settings: FeatureSettings

    def measure(self, formula: Formula, log: Log, seconds: float = FOREVER) -> tuple[Floats, Mask]:
        """The model's features as a matrix of one row, and which of them were measured.

        The groups run in the header's order, and are stopped after `seconds`.
        """
        from satscope.features.extract import measure, sample_formula
        from satscope.features.groups import groups_of
        from satscope.features.subject import Subject, Values

        ours = {group.name: group for group in groups_of(["all"])}
        groups = [ours[name] for name in self.groups if name in ours]
        if {group.name: group.version for group in groups} != self.groups:
            log("the model was trained on other versions of the features; train it again")
        row = np.frombuffer(RawArray("d", len(self.features)))  # a fork writes to both
        measured = np.frombuffer(RawArray("b", len(self.features)), np.bool_)
        row[:] = np.nan

        def fill() -> bool:
            subject, values = Subject(formula, self.settings), Values()
            for group in groups:
                values |= group.measure(subject)
                row[:] = [values.get(name) for name in self.features]
                measured[:] = [name in values for name in self.features]
            return True

        if not groups or seconds >= FOREVER:
            fill()
        else:
            measure(sample_formula(), groups, self.settings)  # compiling does not count
            ending = run_function(lambda: fill, whole_machine(seconds))
            if not ending.result:
                log(f"features: stopped after {ending.cpu_seconds:.2f} s")
        return row[None], measured[None]


def save_model(path: Path, header: ModelHeader, arrays: Arrays) -> None:
    with replacing(path) as scratch:
        with scratch.open("wb") as file:
            np.savez_compressed(file, **arrays)
        with zipfile.ZipFile(scratch, "a") as archive:
            archive.writestr("header.json", header.model_dump_json(indent=1))


def load_model(path: Path, builders: Mapping[str, Callable[[bytes, Arrays], Built]]) -> Built:
    """The builder for the file's kind gets its header and arrays, and raises if they do not fit."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to over {MAX_BYTES >> 30} GB")
            header = archive.read("header.json")
        stamp = Stamp.model_validate_json(header)
        if stamp.format_version > FORMAT_VERSION:
            raise ValueError(f"satscope {stamp.satscope_version} wrote it; upgrade")
        if stamp.kind not in builders:
            raise ValueError(f"it is a {stamp.kind} model")
        with np.load(path, allow_pickle=False) as arrays:
            return builders[stamp.kind](header, arrays)
    except ValidationError:
        cause = "its header is not valid"
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError) as error:
        cause = str(error)
    sources = " or ".join(_SOURCES[kind] for kind in builders)
    raise InputError(f"{path}: not a model of {sources}: {cause}")
