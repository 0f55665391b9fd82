"""Solver runs through the store. An entry holds every attempt at one formula, setting and seed."""

from dataclasses import asdict
from pathlib import Path

from satscope.errors import InputError
from satscope.formula.dimacs import read_dimacs
from satscope.pipeline.settings import Settings
from satscope.studies.tuning.solver import Attempt, Runner, Tunable
from satscope.studies.tuning.space import Setting
from satscope.tables.schema import ANSWERS
from satscope.tables.store import Result, Store, digest

KIND = "tuning"


def tunable(settings: Settings) -> Tunable:
    try:
        return Tunable.parse(settings.tuning.space, settings.tuning.command)
    except InputError as error:
        raise InputError(f"tuning.solver: {error}") from None


class Bench:
    """`nonce` is not 0 in a run that recomputes, which trusts only its own attempts."""

    def __init__(self, settings: Settings, nonce: int) -> None:
        self.solver, self.store, self.nonce = tunable(settings), Store(settings.store_folder), nonce
        self.limits = settings.tuning.limits
        self.computed = 0
        self._loaded: tuple[Path, Runner] | None = None

    def run(self, file: Path, setting: Setting, seed: int, budget: int) -> Attempt:
        """`file` is a preprocessed formula, named as the store names one."""
        key = f"{file.stem}-{digest([1, self.solver.identity(setting), seed])[:12]}"
        stored = self.store.get(KIND, key)
        attempts = stored.values["attempts"] if stored and self._stands(stored) else []
        for fields in sorted(attempts, key=lambda fields: fields["budget"] != budget):
            if known := Attempt(**fields).under(budget):
                return known
        attempt = self._runner(file).run(setting, seed, budget)
        self.computed += 1
        exceeded = {"timeout": "cpu_seconds", "memout": "memory_mb"}.get(attempt.status)
        if attempt.status in (*ANSWERS, "censored", "wrong") or exceeded:
            values = {"attempts": [*attempts, asdict(attempt)], "nonce": self.nonce}
            limit = {exceeded: getattr(self.limits, exceeded)} if exceeded else {}
            self.store.put(KIND, key, Result("ok", None, values, limit))
        counted = attempt.under(budget)
        assert counted
        return counted

    def _stands(self, stored: Result) -> bool:
        return stored.stands_under(self.limits) and self.nonce in (0, stored.values["nonce"])

    def _runner(self, file: Path) -> Runner:
        if not self._loaded or self._loaded[0] != file:
            self._loaded = (file, Runner(read_dimacs(file), self.solver, self.limits))
        return self._loaded[1]
