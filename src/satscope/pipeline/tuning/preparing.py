"""The first phase: generate or read each formula, measure its features, and preprocess it."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.formula.dimacs import read_dimacs
from satscope.formula.generators.recipe import Recipe
from satscope.formula.simplify import preprocessed
from satscope.formula.writer import gbd_hash, write_dimacs
from satscope.pipeline.stages import STAGES
from satscope.pipeline.tuning.bench import KIND
from satscope.pipeline.tuning.job import Found, Job
from satscope.pipeline.worker import Worker
from satscope.solvers.limited import run_function
from satscope.solvers.runs import run_solver
from satscope.studies.tuning.classes import FormulaClass
from satscope.studies.tuning.members import Member
from satscope.studies.tuning.settings import PAPER_FEATURE_SETS, TuningSettings
from satscope.studies.tuning.solver import Tunable
from satscope.tables.schema import ANSWERS, NO_FAMILY
from satscope.tables.store import Result, Store, digest

_MOST_SEEDS = 200
_DECIDING = {"luby": False, "rinc": 5}  # the quickest on random formulas, where answers are open


def prepare(job: Job, share: slice) -> Found:
    section = job.settings.tuning
    sets = (*section.feature_sets, *(PAPER_FEATURE_SETS if section.grid else ()))
    settings = job.settings.model_copy(update={"feature_sets": sets})
    worker = Worker(STAGES["features"].tasks(settings), settings)
    with worker.sandbox:
        members = [_prepared(job, worker, member, path) for member, path in _sources(job, share)]
    return {"members": [asdict(member) for member in members]}


def _sources(job: Job, share: slice) -> Iterator[tuple[Member, str]]:
    for instance in job.request["instances"][share]:
        yield Member(instance["name"], instance["family"] or NO_FAMILY, None), instance["path"]
    classes = {} if job.request["instances"] else job.settings.tuning.formula_classes
    slots = [
        (name, split, entry)
        for name, spec in classes.items()
        for split in ("train", "test")
        for entry in getattr(spec, split)
    ]
    numbered = [
        (*slot, slots[:place].count(slot), number)
        for place, slot in enumerate(slots)
        for number in range(slot[2].get("formulas", 1))
    ]
    for place, (name, split, entry, repeat, number) in list(enumerate(numbered))[share]:
        sizes = {key: value for key, value in entry.items() if key != "formulas"}
        origin = [job.settings.seed, classes[name].answer, split, sizes, repeat, number]
        recipe = _with_the_answer(job, name, classes[name], entry, int(digest(origin)[:8], 16))
        path = job.settings.results / "instances" / "tuning" / f"{digest(recipe.command)}.cnf"
        if not path.exists():
            write_dimacs(recipe.build(), path, [recipe.command])
        rank = sum(slot[:2] == (name, split) for slot in numbered[: place + 1])
        member = Member(f"{name}/{split}-{rank:02}", name, split, recipe=recipe.command)
        yield member, str(path.absolute())


def _with_the_answer(
    job: Job, name: str, spec: FormulaClass, entry: dict[str, Any], first_seed: int
) -> Recipe:
    for seed in range(first_seed, first_seed + _MOST_SEEDS):
        recipe = spec.recipe(entry, seed)
        if not spec.answer or spec.answer == (recipe.answer or _answer(job, recipe)):
            return recipe
    raise InputError(
        f"tuning.classes.{name}: none of {_MOST_SEEDS} formulas with {entry} is {spec.answer}"
    )


def _answer(job: Job, recipe: Recipe) -> str:
    formula, store = recipe.build(), Store(job.settings.store_folder)
    key = f"{_name(formula)}-{digest('answer')[:12]}"
    if stored := store.get(KIND, key):
        return stored.status
    space = TuningSettings().space
    setting = tuple((space.named(space.default) | _DECIDING).values())
    run = run_solver(formula, Tunable(space).configured(setting), job.settings.tuning.limits)
    if run.status not in ANSWERS:  # passing it over would favour easy formulas
        raise InputError(f"tuning: `{recipe.command}` gives a formula that ended in {run.status}")
    store.put(KIND, key, Result(run.status))
    return run.status


def _prepared(job: Job, worker: Worker, member: Member, path: str) -> Member:
    outcome = worker.process(member.instance, path)
    values = dict(outcome.reading.values)
    if outcome.reading.status != "ok":
        return replace(member, status=outcome.status, message=outcome.message)
    for result in outcome.results.values():
        values |= {name: value for name, value in result.values.items() if value is not None}
    member = replace(member, values=values, message=outcome.message)
    formula = read_dimacs(path)
    ending = run_function(lambda: partial(preprocessed, formula), job.settings.tuning.limits)
    if ending.exceeded or ending.result is None:
        cause = f"ran out of tuning.{ending.exceeded}" if ending.exceeded else "crashed"
        message = f"{member.instance}: preprocessing {cause}"
        return replace(member, status="failed", message=message)
    file = Path(job.request["formulas"], f"{_name(ending.result)}.cnf")
    if not file.exists():
        write_dimacs(ending.result, file)
    return replace(member, preprocessed=str(file), preprocessing_seconds=ending.cpu_seconds)


def _name(formula: Formula) -> str:
    return f"{gbd_hash(formula)}-{formula.variables}"
