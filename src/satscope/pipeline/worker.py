"""The job behind one shard: take each result from the store, or compute it under limits."""

import errno
import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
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
from satscope.threads import with_crew

Stamp = tuple[int, ...]
_CHANGED = Result("failed", "the file changed or vanished during the run")


def warm_up(tasks: Iterable[Task], settings: Settings) -> None:
    """Compile or load the kernels, so that no instance's cost or limit includes that."""
    extract.warm_up([], settings)
    subject = Subject(extract.sample_formula(), settings)
    for task in tasks:
        if task.limits:
            builtin.warm_up()
        else:
            task.run(subject)


def formula_key(gbd_hash: str, variables: int) -> str:
    """A formula's name in the store, with which the key of each of its results begins."""
    return f"{gbd_hash}-{variables}"


class Worker:
    """A stored result that is not `intact`, as when a file of its is gone, is computed again."""

    def __init__(
        self,
        tasks: list[Task],
        settings: Settings,
        threads: int = 1,
        intact: Callable[[Result], bool] = lambda _: True,
    ) -> None:
        self.tasks, self.settings, self.threads, self.intact = tasks, settings, threads, intact
        self.store = Store(settings.store_folder)
        self.sandbox = Sandbox(self._serve, lambda: warm_up(tasks, settings))
        self._loaded: tuple[str, Subject] | None = None  # lives in the sandbox's child

    def process(self, name: str, path: str, planned: Sequence[int] | None = None) -> Outcome:
        """`planned` is the stamp that the file had when the run began."""
        stamp = file_stamp(path)
        if planned and (not stamp or stamp[:2] != tuple(planned[:2])):
            return Outcome(name, _CHANGED, {})
        outcome = self._outcome(name, path, stamp, compute=True)
        assert outcome
        return outcome

    def look_up(self, name: str, path: str) -> Outcome | None:
        """The outcome if the store has all of it."""
        return self._outcome(name, path, file_stamp(path), compute=False)

    def _outcome(self, name: str, path: str, stamp: Stamp | None, compute: bool) -> Outcome | None:
        if stamp is None or not Path(path).is_file():
            return Outcome(name, Result("refused", f"there is no file at {path}"), {})
        key = digest([READER_VERSION, path, stamp])
        reading = self._stored(key, None) or (compute and self._compute(key, path, stamp, None))
        if not reading or reading.status != "ok":
            return Outcome(name, reading, {}) if reading else None
        formula = formula_key(reading.values["gbd_hash"], reading.values["variables"])
        results, computed = {}, False
        for index, task in enumerate(self.tasks):
            key = f"{formula}-{task.digest}"
            if not (result := self._stored(key, task)):
                if not compute:
                    return None
                result, computed = self._compute(key, path, stamp, index), True
            results[task.name] = result
        return Outcome(name, reading, results, computed)

    def _stored(self, key: str, task: Task | None) -> Result | None:
        limits = (task and task.limits) or self.settings.limits
        stored = None if self.settings.recompute else self.store.get(_kind(task), key)
        return stored if stored and stored.stands_under(limits) and self.intact(stored) else None

    def _compute(self, key: str, path: str, stamp: Stamp, index: int | None) -> Result:
        task = None if index is None else self.tasks[index]
        own_limits = task and task.limits
        waiting = own_limits.wall_seconds if own_limits else 0
        result = self.sandbox.call(self.settings.limits, waiting, path, stamp, index)
        if own_limits and result.exceeded and not result.values:  # our work ran out, not the solver
            return Result("failed", result.message)
        if result.status not in RETRIED:
            try:
                self.store.put(_kind(task), key, result)
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT):  # all further work would be lost
                    raise
                return Result("failed", f"could not be stored: {error.strerror}")
        return result

    def _serve(self, path: str, stamp: Stamp, task: int | None) -> Result:
        """In the child: identify the file if `task` is None, or else run that task on it."""
        identity: dict[str, Any] = {}
        if task is None or not self._loaded or self._loaded[0] != path:
            self._loaded = None
            try:
                formula, identity = (
                    extract.read_and_identify(path) if task is None else (read_dimacs(path), {})
                )
            except DimacsError as error:
                refusal = Result("refused", f"line {error.line}: {error.cause}")
                return refusal if file_stamp(path) == stamp else _CHANGED
            if file_stamp(path) != stamp:
                return _CHANGED
            self._loaded = (path, Subject(formula, self.settings))
        if task is None:
            return Result("ok", identity.pop("message"), identity)
        return with_crew(self.threads, partial(self.tasks[task].run, self._loaded[1]))


def _kind(task: Task | None) -> str:
    return task.kind if task else "files"


def run_shard(manifest: Path, output: Path, threads: int = 1) -> None:
    job = json.loads(manifest.read_bytes())
    settings = Settings.parse(job["settings"])
    stage = STAGES[job["stage"]]
    worker = Worker(stage.tasks(settings), settings, threads if stage.spreads else 1)
    outcomes = []
    with worker.sandbox:
        for name, path, stamp in job["files"]:
            cause = job.get("unfetched", {}).get(name)
            outcome = Outcome.unfetched(name, cause) if cause else worker.process(name, path, stamp)
            outcomes.append(outcome)
            say(f"done: {outcome.status}{', computed' if outcome.computed else ''}: {name!r}")
    write_outcomes(output, outcomes)
