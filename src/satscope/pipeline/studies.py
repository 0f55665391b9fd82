"""Run a study from tables to tables. Its results are stored too, keyed by its inputs' content."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from satscope.atomic import replacing
from satscope.features.groups import columns_of, groups_of
from satscope.pipeline.settings import Settings
from satscope.studies.classification import classify_families
from satscope.tables.parquet import read_table, write_table
from satscope.tables.store import digest


@dataclass(frozen=True)
class StudyJob:
    """What a rule asks of a study: its settings, and the tables to write."""

    request: Path
    outputs: Iterable[str]
    threads: int

    @classmethod
    def of(cls, snakemake: Any) -> "StudyJob":
        return cls(Path(snakemake.input.request), snakemake.output, snakemake.threads)

    def run(
        self,
        study: Callable[[Settings], Mapping[str, pd.DataFrame]],
        inputs: Iterable[pd.DataFrame],
    ) -> None:
        """Copy the outputs from the store, after running `study` if they are not there."""
        job = json.loads(self.request.read_bytes())
        key = digest([job["version"], job["settings"], [_content(rows) for rows in inputs]])
        folder = Path(job["store"]) / self.request.stem / key
        outputs = {folder / Path(output).name: Path(output) for output in self.outputs}
        if job["nonce"] or not all(map(_is_sound, outputs)):
            tables = study(Settings.parse(job["settings"]))
            for stored in outputs:
                write_table(stored, tables[stored.stem], job["settings"])
        for stored, output in outputs.items():
            with replacing(output) as scratch:
                shutil.copyfile(stored, scratch)


def run_classification(job: StudyJob, features: Path) -> None:
    identity = ["instance", "family", "status", "gbd_hash", "variables", "clauses"]
    rows = read_table(features).rows.filter([*identity, *columns_of(groups_of(["all"]), False)])
    job.run(
        lambda settings: classify_families(
            rows, settings.classification, seed=settings.seed, threads=job.threads
        ).tables(),
        [rows],
    )


def _content(rows: pd.DataFrame) -> str:
    return hashlib.sha256(rows.to_csv(index=False).encode()).hexdigest()


def _is_sound(table: Path) -> bool:
    try:
        read_table(table)
    except ValueError:
        return False
    return True
