"""Write a scenario's folder."""

import hashlib
import json
from pathlib import Path

import pandas as pd

from satscope.atomic import replacing
from satscope.errors import InputError
from satscope.tables.aslib import files
from satscope.tables.aslib.arff import to_arff
from satscope.tables.aslib.description import to_yaml
from satscope.tables.aslib.files import INSTANCE, REPETITION
from satscope.tables.aslib.reader import Aslib

_MANIFEST = ".satscope-export"


def write_aslib(aslib: Aslib, folder: Path, readme: str) -> None:
    """`folder` must be new, empty, or hold nothing but an earlier export that nobody has edited."""
    _check_replaceable(folder)
    name = aslib.description.name
    texts = {
        file: to_arff(f"{Path(file).stem.upper()}_{name}", rows)
        for file, rows in _tables(aslib).items()
    } | {files.DESCRIPTION: to_yaml(aslib.description), files.README: readme}
    contents = {file: text.encode() for file, text in texts.items()}
    manifest = json.dumps([_signature(*each) for each in contents.items()]).encode()
    for file, content in (contents | {_MANIFEST: manifest}).items():
        with replacing(folder / file) as scratch:
            scratch.write_bytes(content)


def _tables(aslib: Aslib) -> dict[str, pd.DataFrame]:
    runs = pd.DataFrame(
        {
            aslib.description.measure: aslib.seconds.stack(),
            "runstatus": aslib.statuses.stack().astype(pd.CategoricalDtype(files.RUN_STATUSES)),
        }
    )
    folds = aslib.folds.rename_axis(index=INSTANCE, columns=REPETITION).stack().dropna()
    return {
        files.RUNS: _once(runs.rename_axis([INSTANCE, "algorithm"]).reset_index("algorithm")),
        files.VALUES: _once(aslib.features),
        files.COSTS: _once(aslib.costs),
        files.STATUSES: _once(aslib.step_statuses.astype(pd.CategoricalDtype(files.STEP_STATUSES))),
        files.FOLDS: pd.DataFrame({"fold": folds}).reset_index(),
        files.TRUTH: aslib.ground_truth.reset_index(names=INSTANCE),
    }


def _once(rows: pd.DataFrame) -> pd.DataFrame:
    keys = pd.DataFrame({INSTANCE: rows.index, REPETITION: 1})
    return keys.join(rows.reset_index(drop=True))


def _check_replaceable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: that is a file; name a new or empty folder")
    manifest = folder / _MANIFEST
    ours = manifest.read_bytes() if manifest.is_file() else b""
    for path in sorted(set(folder.glob("*")) - {manifest}):
        written = ours and path.is_file() and path.name in (*files.FILES, files.README)
        if not (written and _signature(path.name, path.read_bytes()).encode() in ours):
            raise InputError(
                f"{folder}: holds {path.name}, which is not as an export left it; "
                "name a new or empty folder"
            )


def _signature(name: str, content: bytes) -> str:
    return f"{name} {hashlib.sha256(content).hexdigest()}"
