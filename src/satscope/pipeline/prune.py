"""Delete the stored results that the settings of no results folder use any more.

Each run leaves a note in the store of the methods that its settings stand for, so experiments that
share a store keep each other's results.
"""

import filecmp
import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from satscope.atomic import write_text
from satscope.errors import InputError
from satscope.pipeline import landscape, lock
from satscope.pipeline.record import Record
from satscope.pipeline.settings import Settings
from satscope.pipeline.stages import STAGES
from satscope.pipeline.tuning import bench, preparing
from satscope.studies.landscape.experiments import EXPERIMENTS
from satscope.tables.store import digest

PRUNE_COLUMNS = {"kind": str, "kept": int, "unused": int, "unused_mb": float}
_USERS = "users"
_RESULT = re.compile(r"[0-9a-f]{32}-\d+-([0-9a-f]{12})\.json")
_STUDY = re.compile(r"[0-9a-f]{24}")
_LEFT_BY_A_KILL = re.compile(r"\.[0-9a-f]{12}\.partial\.\w+")


def note_use(settings: Settings) -> None:
    """Covers every stage, since running one target does not give up the others' results."""
    methods = [landscape.method(name, settings) for name in EXPERIMENTS]
    methods += [task.digest for task in preparing.feature_tasks(settings)]
    whole_kinds = []
    for stage in STAGES.values():
        try:
            methods += [task.digest for task in stage.tasks(settings)]
        except InputError:  # an external solver is not at hand, so any run may be one of its
            whole_kinds.append("runs")
    # Races and the paper's model choose their own settings, so no list of methods can tell.
    whole_kinds.append(bench.KIND)
    results = str(settings.results.resolve())
    note = {"results": results, "methods": methods, "kinds": whole_kinds}
    write_text(settings.store_folder / _USERS / f"{digest(results)}.json", json.dumps(note))


def prune_store(results: Path, delete: bool = False) -> list[dict[str, Any]]:
    """A row for each kind of result, with what is unused; that is deleted if asked."""
    record = Record.load(results)
    shared = record.settings["store"]
    store = Path(record.directory, shared) if shared else results / "store"
    notes = [json.loads(path.read_bytes()) for path in store.glob(f"{_USERS}/*.json")]
    if not notes:
        raise InputError(f"{store}: no run has used this store yet")
    folders = {results.resolve(), *filter(Path.is_dir, (Path(note["results"]) for note in notes))}
    counts: dict[str, Counter[str]] = {}
    with ExitStack() as held:
        for folder in folders if delete else ():
            held.enter_context(lock.claim(folder))
        for kind, path, used in _entries(store, notes, folders):
            tally = counts.setdefault(kind, Counter())
            tally["kept" if used else "unused"] += 1
            if not used:
                tally["bytes"] += path.stat().st_blocks * 512
                if delete:
                    path.unlink()
    return [
        {"kind": kind, "kept": t["kept"], "unused": t["unused"], "unused_mb": t["bytes"] / 1e6}
        for kind, t in sorted(counts.items())
    ]


def _entries(
    store: Path, notes: list[dict[str, Any]], folders: set[Path]
) -> Iterator[tuple[str, Path, bool]]:
    """Each file of satscope's in the store, with its kind and whether it is in use."""
    methods = {method for note in notes for method in note["methods"]}
    spared = {kind for note in notes for kind in note["kinds"]}
    for bucket in store.glob("*/*/"):
        kind = bucket.parent.name
        for path in bucket.iterdir():
            name = path.name
            if _LEFT_BY_A_KILL.fullmatch(name):
                yield "unfinished files", path, False
            elif (result := _RESULT.fullmatch(name)) and kind not in spared:
                yield kind, path, result[1] in methods
            elif name.endswith(".parquet") and _STUDY.fullmatch(bucket.name):
                copies = filter(Path.exists, (folder / "tables" / name for folder in folders))
                yield kind, path, any(filecmp.cmp(path, copy, shallow=False) for copy in copies)
