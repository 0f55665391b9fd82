"""The job behind one shard: take each result from the store, or compute it under limits."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from satscope.errors import DimacsError
from satscope.features import extract
from satscope.features.subject import Subject
from satscope.formula.dimacs import READER_VERSION, read_dimacs
from satscope.pipeline.outcomes import RETRIED, Outcome, write_outcomes
from satscope.pipeline.sandbox import Sandbox
from satscope.pipeline.settings import Settings
from satscope.pipeline.shards import file_stamp
from satscope.pipeline.stages import STAGES
from satscope.pipeline.tasks import Task
from satscope.progress import say
from satscope.solvers import builtin
from satscope.tables.store import Result, Store, digest

Stamp = tuple[int, ...]


def warm_up(tasks: Iterable[Task], settings: Settings) -> None:
    """Compile or load the kernels, so that no instance's cost or limit includes that."""
    extract.warm_up([], settings)
    subject = Subject(extract.sample_formula(), settings)
    for task in tasks:
        if task.limits:
            builtin.warm_up()
        else:
            task.run(subject)


class Worker:
    def __init__(self, tasks: list[Task], settings: Settings) -> None:
        self.tasks, self.settings = tasks, settings
        self.methods = [digest(task.method)[:12] for task in tasks]
        self.store = Store(settings.store_folder)
        self.sandbox = Sandbox(self._serve, lambda: warm_up(tasks, settings))
        self._loaded: tuple[str, Subject] | None = None  # lives in the sandbox's child

    def process(self, name: str, path: str) -> Outcome:
        stamp = file_stamp(path)
        if stamp is None or not Path(path).is_file():
            return Outcome(name, Result("refused", f"there is no file at {path}"), {})

        reading, _ = self._obtain(digest([READER_VERSION, path, stamp]), path, stamp, None)
        if reading.status != "ok":
            return Outcome(name, reading, {})
        formula = f"{reading.values['gbd_hash']}-{reading.values['variables']}"
        results, computed = {}, False
        for index, (task, method) in enumerate(zip(self.tasks, self.methods, strict=True)):
            results[task.name], fresh = self._obtain(f"{formula}-{method}", path, stamp, index)
            computed |= fresh
        return Outcome(name, reading, results, computed)

    def _obtain(self, key: str, path: str, stamp: Stamp, task: int | None) -> tuple[Result, bool]:
        """The stored result if it still stands, or else a new one; and whether it is new."""
        kind = "files" if task is None else self.tasks[task].kind
        own_limits = None if task is None else self.tasks[task].limits
        limits = own_limits or self.settings.limits
        stored = None if self.settings.recompute else self.store.get(kind, key)
        if stored and all(getattr(limits, name) <= was for name, was in stored.exceeded.items()):
            return stored, False
        waiting = own_limits.wall_seconds if own_limits else 0
        result = self.sandbox.call(self.settings.limits, waiting, path, stamp, task)
        if own_limits and result.exceeded and not result.values:  # our work ran out, not the solver
            result = Result("failed", result.message)
        if result.status not in RETRIED:
            try:
                self.store.put(kind, key, result)
            except OSError as error:
                return Result("failed", f"could not be stored: {error.strerror}"), True
        return result, True

    def _serve(self, path: str, stamp: Stamp, task: int | None) -> Result:
        """In the child: identify the file if `task` is None, or else run that task on it."""
        identity: dict[str, Any] = {}
        if task is None or not self._loaded or self._loaded[0] != path:
            self._loaded = None
            changed = Result("failed", "the file changed or vanished during the run")
            try:
                formula, identity = (
                    extract.read_and_identify(path) if task is None else (read_dimacs(path), {})
                )
            except DimacsError as error:
                refusal = Result("refused", f"line {error.line}: {error.cause}")
                return refusal if file_stamp(path) == stamp else changed
            if file_stamp(path) != stamp:
                return changed
            self._loaded = (path, Subject(formula, self.settings))
        if task is None:
            return Result("ok", identity.pop("message"), identity)
        return self.tasks[task].run(self._loaded[1])


def run_shard(manifest: Path, output: Path) -> None:
    job = json.loads(manifest.read_bytes())
    settings = Settings.parse(job["settings"])
    worker = Worker(STAGES[job["stage"]].tasks(settings), settings)
    outcomes = []
    with worker.sandbox:
        for name, path in job["files"]:
            outcomes.append(outcome := worker.process(name, path))
            say(f"{name}: {outcome.status}{' (computed)' if outcome.computed else ''}")
    write_outcomes(output, outcomes)
