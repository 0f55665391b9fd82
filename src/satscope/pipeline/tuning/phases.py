"""The phases that run the solver. Each job takes every so-manyth race or formula."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from satscope.atomic import write_text
from satscope.errors import InputError
from satscope.pipeline.tuning.bench import Bench
from satscope.pipeline.tuning.job import Found, Job, Row
from satscope.pipeline.tuning.preparing import prepare
from satscope.studies.tuning.members import Member, by_family
from satscope.studies.tuning.racing import cautious_costs, race
from satscope.studies.tuning.solver import Attempt
from satscope.studies.tuning.space import Setting


class Log:
    """Runs on the study's formulas, each kept as a row of `tuning_runs`."""

    def __init__(self, job: Job) -> None:
        self.section = job.settings.tuning
        self.bench = Bench(job.settings, job.request["nonce"])
        self.files = {member.instance: Path(member.preprocessed) for member in job.members}
        self.rows: list[Row] = []

    def run(self, purpose: str, instance: str, setting: Setting, seed: int, budget: int) -> Attempt:
        attempt = self.bench.run(self.files[instance], setting, seed, budget)
        label = self.section.space.label(setting)
        names = {"instance": instance, "purpose": purpose, "setting": label, "seed": seed}
        self.rows.append(names | asdict(attempt))
        return attempt

    def each(self, purpose: str, member: Member, settings: Iterable[Setting], seeds: int) -> None:
        budget = (member.split == "test" and self.section.test_conflicts) or self.section.conflicts
        for setting in dict.fromkeys(settings):
            for seed in range(seeds):
                self.run(purpose, member.instance, setting, seed, budget)

    def found(self) -> Found:
        return {"runs": self.rows, "computed": [{"runs": self.bench.computed}]}


def _race(job: Job, share: slice) -> Found:
    log, costs = Log(job), []
    for number, members in list(enumerate(job.races))[share]:
        names = [member.instance for member in members]
        surface = race(names, partial(log.run, "race"), log.section)
        costs.append({"race": number, "costs": cautious_costs(surface, log.section.space).tolist()})
    if log.rows and all(row["status"] in ("crash", "wrong") for row in log.rows):
        raise InputError(f"tuning.solver: every run failed; the first {log.rows[0]['message']}")
    return log.found() | {"races": costs}


def _search(job: Job, share: slice) -> Found:
    log = Log(job)
    section, space = log.section, log.section.space
    swept = [space.default, *(setting for *_, setting in space.sweeps())]
    samples = {
        member.instance
        for family in by_family(job.training).values()
        for member in _spread(family, section.sweep_formulas)
    }
    for member in job.training[share]:
        log.each("grid", member, space.grid if section.grid else (), section.seeds)
        log.each("sweep", member, swept if member.instance in samples else (), section.seeds)
    return log.found()


def _spread(members: Sequence[Member], count: int) -> list[Member]:
    """At most `count`, evenly spaced."""
    return [members[(2 * i + 1) * len(members) // (2 * count)] for i in range(count)]


def _test(job: Job, share: slice) -> Found:
    log, wanted = Log(job), {row["instance"]: row["settings"] for row in job.rows("tests")}
    for member in job.tested[share]:
        seeds = log.section.for_family(member.family, "test_seeds")
        log.each("test", member, map(tuple, wanted[member.instance]), seeds)
    return log.found()


PHASES: dict[str, Callable[[Job, slice], Found]] = {
    "prepare": prepare,
    "race": _race,
    "search": _search,
    "test": _test,
}


def run_share(request: Path, earlier: Sequence[Path], phase: str, share: int, output: Path) -> None:
    job = Job.read(request, earlier)
    found = PHASES[phase](job, slice(share, None, job.settings.tuning.jobs))
    write_text(output, json.dumps(found))
