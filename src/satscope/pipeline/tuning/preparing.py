"""The first phase: generate or read each formula, measure its features, and preprocess it."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from functools import partial
from itertools import count, product
from pathlib import Path
from typing import Any, NamedTuple

from satscope.errors import InputError
from satscope.features.subject import Subject
from satscope.formula.cnf import Formula
from satscope.formula.generators.recipe import Recipe
from satscope.formula.simplify import preprocessed
from satscope.formula.writer import gbd_hash, write_dimacs
from satscope.pipeline.outcomes import Outcome
from satscope.pipeline.settings import Settings
from satscope.pipeline.stages import STAGES
from satscope.pipeline.tasks import Task
from satscope.pipeline.tuning.bench import KIND
from satscope.pipeline.tuning.job import Found, Job, Row
from satscope.pipeline.worker import Worker, formula_key
from satscope.solvers.limited import run_function
from satscope.solvers.runs import run_solver
from satscope.solvers.settings import RunLimits
from satscope.studies.tuning.classes import FormulaClass
from satscope.studies.tuning.members import Member
from satscope.studies.tuning.settings import PAPER_FEATURE_SETS, TuningSettings
from satscope.studies.tuning.solver import Tunable
from satscope.tables.schema import ANSWERS, NO_FAMILY
from satscope.tables.store import Result, Store, digest

_MOST_SEEDS = 200
_PREPROCESSING = "preprocessing"
_DECIDING = {"luby": False, "rinc": 5}  # the quickest on random formulas, where answers are open


class _Slot(NamedTuple):
    """A formula to generate from an `entry` of its class."""

    member: Member
    spec: FormulaClass
    entry: dict[str, Any]
    first_seed: int


def feature_tasks(settings: Settings) -> list[Task]:
    """Those of the study's own feature sets, which `feature_sets` need not list."""
    section = settings.tuning
    sets = (*section.feature_sets, *(PAPER_FEATURE_SETS if section.grid else ()))
    return STAGES["features"].tasks(settings.model_copy(update={"feature_sets": sets}))


def prepare(job: Job, share: slice) -> Found:
    settings, section = job.settings, job.settings.tuning
    folder, limits = Path(job.request["formulas"]), section.limits
    run = partial(_preprocess, folder, limits)
    preprocessing = Task(_PREPROCESSING, KIND, {_PREPROCESSING: 1}, run, limits)
    tasks = [*feature_tasks(settings), preprocessing]
    worker = Worker(tasks, settings, intact=partial(_has_its_file, folder))
    with worker.sandbox:
        if instances := job.request["instances"]:
            members = [_given(job, worker, instance) for instance in instances[share]]
        else:
            slots = list(_slots(section.formula_classes, settings.seed))
            members = [_generated(job, worker, slot) for slot in slots[share]]
    return {"members": [asdict(member) for member in members]}


def _given(job: Job, worker: Worker, instance: Row) -> Member:
    member = Member(instance["name"], instance["family"] or NO_FAMILY, None)
    if cause := instance["unfetched"]:
        outcome = Outcome.unfetched(member.instance, cause)
        return replace(member, status=outcome.status, message=outcome.message)
    return _prepared(job, worker, member, instance["path"])


def _slots(classes: Mapping[str, FormulaClass], seed: int) -> Iterator[_Slot]:
    """A formula's seed does not depend on its class's name, nor on entries of other sizes."""
    for (name, spec), split in product(classes.items(), ("train", "test")):
        entries, ranks = getattr(spec, split), count(1)
        for place, entry in enumerate(entries):
            sizes = {key: value for key, value in entry.items() if key != "formulas"}
            origin = [seed, spec.answer, split, sizes, entries[:place].count(entry)]
            for number in range(entry.get("formulas", 1)):
                member = Member(f"{name}/{split}-{next(ranks):02}", name, split)
                yield _Slot(member, spec, entry, int(digest([*origin, number])[:8], 16))


def _generated(job: Job, worker: Worker, slot: _Slot) -> Member:
    recipe = _with_the_answer(job, slot)
    path = job.settings.results / "instances" / "tuning" / f"{digest(recipe.command)}.cnf"
    if not path.exists():
        write_dimacs(recipe.build(), path, [recipe.command])
    return _prepared(job, worker, replace(slot.member, recipe=recipe.command), str(path.absolute()))


def _with_the_answer(job: Job, slot: _Slot) -> Recipe:
    member, spec, entry, first_seed = slot
    for seed in range(first_seed, first_seed + _MOST_SEEDS):
        recipe = spec.recipe(entry, seed)
        if not spec.answer or spec.answer == (recipe.answer or _answer(job, recipe)):
            return recipe
    raise InputError(
        f"tuning.classes.{member.family}: "
        f"none of {_MOST_SEEDS} formulas with {entry} is {spec.answer}"
    )


def _answer(job: Job, recipe: Recipe) -> str:
    formula, store = recipe.build(), Store(job.settings.store_folder)
    key = f"{_key(formula)}-{digest('answer')[:12]}"
    if not job.settings.recompute and (stored := store.get(KIND, key)):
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
    if outcome.reading.status != "ok":
        return replace(member, status=outcome.status, message=outcome.message)
    result = outcome.results.pop(_PREPROCESSING)
    member = replace(member, values=outcome.values, message=outcome.message)
    if result.status != "ok":
        message = f"{member.instance}: {_PREPROCESSING}: {result.message}"
        return replace(member, status="failed", message=message)
    file = Path(job.request["formulas"], result.values["file"])
    return replace(member, preprocessed=str(file), preprocessing_seconds=result.values["seconds"])


def _preprocess(folder: Path, limits: RunLimits, subject: Subject) -> Result:
    """Write the preprocessed formula into `folder`, under the name that the store gives it."""
    ending = run_function(lambda: partial(preprocessed, subject.formula), limits)
    values: dict[str, Any] = {"seconds": ending.cpu_seconds}
    if ending.exceeded == "wall_seconds":
        return Result("failed", "got too little of the machine's time")
    if name := ending.exceeded:
        status = "memout" if name == "memory_mb" else "timeout"
        return Result(status, f"ran out of tuning.{name}", values, {name: getattr(limits, name)})
    if ending.result is None:
        return Result("crash", "crashed")
    file = folder / f"{_key(ending.result)}.cnf"
    write_dimacs(ending.result, file)
    return Result("ok", None, values | {"file": file.name})


def _has_its_file(folder: Path, result: Result) -> bool:
    return "file" not in result.values or Path(folder, result.values["file"]).is_file()


def _key(formula: Formula) -> str:
    return formula_key(gbd_hash(formula), formula.variables)
