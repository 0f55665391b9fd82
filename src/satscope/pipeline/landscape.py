"""The solution-space experiments as jobs: each takes a share of the points, and one gathers."""

import json
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from satscope.atomic import write_text
from satscope.formula.generators.recipe import generate
from satscope.pipeline.notes import tally
from satscope.pipeline.record import is_of_this_run
from satscope.pipeline.settings import Settings
from satscope.studies.landscape.experiments import EXPERIMENTS, VERSION
from satscope.studies.landscape.fits import frozen_limits, peaks
from satscope.studies.landscape.trial import Trial
from satscope.tables.parquet import typed, write_table
from satscope.tables.schema import SCHEMAS
from satscope.tables.store import Result, Store, digest


class Point(NamedTuple):
    experiment: str
    variables: int
    ratio: float
    seed: int


def points(settings: Settings) -> list[Point]:
    grids = {name: getattr(settings.landscape, name) for name in settings.landscape.experiments}
    return [
        Point(name, variables, ratio, settings.seed + offset)
        for name, grid in grids.items()
        for variables in grid.variables
        for ratio in grid.ratios
        for offset in range(grid.formulas)
    ]


def method(name: str, settings: Settings) -> str:
    """The part of a stored result's name by which `prune` knows it."""
    experiment = EXPERIMENTS[name]
    as_jobs_see = Settings.parse(settings.pick(["survey", "landscape"]))  # a default of 1 is 1.0
    return digest([name, VERSION, experiment.version, as_jobs_see.pick(experiment.settings)])[:12]


def measure(point: Point, settings: Settings) -> Result:
    formula = generate("random", variables=point.variables, ratio=point.ratio, seed=point.seed)
    trial = Trial(formula, point.seed, settings.survey, settings.landscape.frozen_sweeps)
    outcome = EXPERIMENTS[point.experiment].run(trial)
    tables = {name: rows.to_dict("list") for name, rows in outcome.tables.items()}
    return Result(outcome.status, values=tables)


def run_share(request: Path, share: int, output: Path) -> None:
    """Points are dealt out in turn, so the shares cost about the same."""
    job = json.loads(request.read_bytes())
    settings, store = Settings.parse(job["settings"]), Store(Path(job["store"]))
    done = []
    for point in points(settings)[share :: settings.landscape.jobs]:
        # A point stands where other results have their formula's hash.
        key = f"{digest(point):0<32}-{point.variables}-{method(point.experiment, settings)}"
        stored = None if job["nonce"] else store.get("landscape", key)
        result = stored or measure(point, settings)
        if not stored:
            store.put("landscape", key, result)
        done.append((point, result.status, result.values, not stored))
    write_text(output, json.dumps(done))


def gather(request: Path, folder: Path, shares: Sequence[Path]) -> None:
    """Write every table into `folder`; those of experiments that are off have no rows."""
    job = json.loads(request.read_bytes())
    found = {share: json.loads(share.read_bytes()) for share in shares}
    parts: dict[str, list[pd.DataFrame]] = defaultdict(list)
    outcomes: list[dict[str, Any]] = []
    for point, status, values, _ in sorted(chain.from_iterable(found.values())):
        outcomes.append(Point(*point)._asdict() | {"status": status})
        for name, columns in values.items():
            parts[f"landscape_{name}"].append(pd.DataFrame(outcomes[-1] | columns))
    tables = {
        name: typed(pd.concat(parts[name] or [pd.DataFrame()]), SCHEMAS[name])
        for name in SCHEMAS
        if name.startswith("landscape_")
    }
    tables["landscape"] = pd.DataFrame(outcomes)
    tables["landscape_peaks"] = peaks(tables["landscape_complexity"])
    tables["landscape_limits"] = frozen_limits(tables["landscape_frozen"])
    for name, rows in tables.items():
        write_table(folder / f"{name}.parquet", rows, job["settings"])
    recent = (done for share, done in found.items() if is_of_this_run(share, request.parent))
    computed = sum(fresh for done in recent for *_, fresh in done)
    statuses = [outcome["status"] for outcome in outcomes]
    write_text(Path(job["notes"]), tally("landscape", computed, "results", statuses))
