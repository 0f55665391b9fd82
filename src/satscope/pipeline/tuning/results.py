"""The two steps that gather: training the models, and writing the tables."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from satscope.atomic import write_text
from satscope.errors import InputError
from satscope.features.settings import FeatureSettings
from satscope.pipeline.notes import tally
from satscope.pipeline.tuning.job import Job, Row
from satscope.studies.tuning import fitting, scores
from satscope.studies.tuning.members import matrix
from satscope.studies.tuning.settings import PAPER_FEATURE_SETS
from satscope.studies.tuning.space import text
from satscope.tables.parquet import typed, write_table
from satscope.tables.schema import ANSWERS, SCHEMAS

_PROBLEMS_SHOWN = 5


def fit(request: Path, earlier: Sequence[Path], model: Path, output: Path) -> None:
    """Save our model, and list the settings to run on each held-out formula."""
    job = Job.read(request, earlier)
    section, space = job.settings.tuning, job.settings.tuning.space
    if not any(row["conflicts"] for row in job.rows("runs")):
        raise InputError(
            "tuning: no run had a conflict. Either preprocessing solves all the formulas, or the "
            "solver does not print a line such as `conflicts: 123`"
        )
    races = sorted(job.rows("races"), key=lambda row: row["race"])
    features = FeatureSettings.parse(job.settings.pick(FeatureSettings.model_fields))
    raced = np.array([row["costs"] for row in races])
    tuner = fitting.fit_tuner(job.races, raced, section, features)
    tuner.save(model)

    known = {m.instance: row for race, row in zip(job.races, raced, strict=True) for m in race}
    costs = _grid_costs(job) if section.grid else known
    families = fitting.family_costs(job.training, costs)
    overall: np.ndarray = np.mean(list(families.values()), axis=0)
    count, tested = len(job.tested), job.tested
    picks = {"default": [space.default] * count, "fixed": [space.grid[overall.argmin()]] * count}
    if tested:
        picks["ours"] = tuner.choose(matrix(tested, section.feature_sets))
    if tested and section.grid:
        picks["paper"] = fitting.paper_choices(job.training, costs, tested, space, features.seed)

    paid = {"ours": section.feature_sets, "paper": PAPER_FEATURE_SETS}
    choices: list[Row] = []
    tests: list[Row] = []
    for place, member in enumerate(tested):
        ranked = np.argsort(families.get(member.family, overall), kind="stable")
        best = [space.grid[i] for i in ranked[: section.for_family(member.family, "contenders")]]
        own = {method: settings[place] for method, settings in picks.items()}
        tests.append({"instance": member.instance, "settings": [*own.values(), *best]})
        choices += [
            {"instance": member.instance, "method": method, "setting": space.label(setting)}
            | {"feature_seconds": member.seconds(paid.get(method, ()))}
            for method, setting in own.items()
        ]
    write_text(output, json.dumps({"choices": choices, "tests": tests}))


def _grid_costs(job: Job) -> fitting.Costs:
    space, runs = job.settings.tuning.space, pd.DataFrame(job.rows("runs"))
    runs = runs[runs["purpose"] == "grid"].assign(cost=np.log1p(runs["conflicts"]))
    wide = runs.pivot_table("cost", "instance", "setting")[list(map(space.label, space.grid))]
    return dict(zip(wide.index, wide.to_numpy(), strict=True))


def gather(request: Path, earlier: Sequence[Path], folder: Path) -> None:
    job = Job.read(request, earlier)
    space = job.settings.tuning.space
    instances = pd.DataFrame([member.values | vars(member) for member in job.members])
    runs = typed(pd.DataFrame(job.rows("runs")), SCHEMAS["tuning_runs"])
    runs = runs.sort_values(["instance", "purpose", "setting", "seed"], ignore_index=True)
    sweeps = [(None, None, space.label(space.default))]
    swept = [(name, text(value), space.label(setting)) for name, value, setting in space.sweeps()]
    values = pd.DataFrame([*sweeps, *swept], columns=["parameter", "value", "setting"])
    choices = summary = ratios = pd.DataFrame()
    if job.tested:
        choices = scores.chosen(runs, pd.DataFrame(job.rows("choices")), instances)
        summary, ratios = scores.compared(choices, job.settings.seed)
    tables = {
        "tuning": summary,
        "tuning_comparisons": ratios,
        "tuning_choices": choices,
        "tuning_sweeps": scores.sensitivity(runs, values, instances),
        "tuning_runs": runs,
        "tuning_instances": instances,
    }
    about = {"grid": len(space.grid), "parameters": list(space.parameters)}
    for name, rows in tables.items():
        write_table(folder / f"{name}.parquet", rows, job.request["settings"], about=about)
    write_text(Path(job.request["notes"]), "\n".join(_notes(job)))


def _notes(job: Job) -> list[str]:
    runs, computed = job.rows("runs"), sum(row["runs"] for row in job.rows("computed"))
    statuses = ["answered" if run["status"] in ANSWERS else run["status"] for run in runs]
    problems = [f"  {member.message}" for member in job.members if member.status != "ok"]
    notes = [tally("tuning", computed, "runs", statuses)]
    notes += [f"tuning: {len(problems)} instance(s) could not be used:"] * bool(problems)
    return [*notes, *problems[:_PROBLEMS_SHOWN]]
