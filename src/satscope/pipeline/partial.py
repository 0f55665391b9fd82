"""A report on what a run has finished so far. It computes no instance and disturbs no job."""

import json
import shutil
from contextlib import chdir
from pathlib import Path

from satscope.errors import InputError
from satscope.pipeline import requests
from satscope.pipeline.feature_sets import gather_feature_sets
from satscope.pipeline.gather import gather_published, write_stage
from satscope.pipeline.outcomes import Outcome
from satscope.pipeline.pages import write_page
from satscope.pipeline.plan import Plan
from satscope.pipeline.record import Record
from satscope.pipeline.settings import Settings
from satscope.pipeline.stages import STAGES
from satscope.pipeline.studies import STUDIES
from satscope.pipeline.worker import Worker
from satscope.progress import tracked
from satscope.tables.parquet import read_table, write_table


def write_partial_report(results: Path, threads: int = 1) -> Path:
    """Write tables and a report under `results/partial`, and return the page."""
    record, results = Record.load(results), results.absolute()
    if "features" not in record.shards:
        raise InputError(f"the latest run in {results} computes no features, which a report needs")
    with chdir(record.directory):
        settings = Settings.parse(record.settings | {"results": results, "recompute": False})
        jobs = {s: json.loads((results / "work" / f"{s}.json").read_bytes()) for s in record.shards}
        instances = jobs["features"]["instances"]
        finished = {"features": _finished("features", instances, settings)}
        if not finished["features"]:
            raise InputError(
                "no instance has its features yet; `satscope status` shows the progress"
            )
        known = {outcome.instance for outcome in finished["features"]}
        listed = [instance for instance in instances if instance["name"] in known]
        finished |= {s: _finished(s, listed, settings) for s in jobs if s != "features"}

        plan = Plan(record.settings | {"results": results / "partial"})
        tables = Path(plan.table("features")).parent
        shutil.rmtree(tables, ignore_errors=True)
        unfinished = {s: len(instances) - len(done) for s, done in finished.items()}
        for stage, outcomes in finished.items():
            job = jobs[stage] | {
                "instances": listed,
                "notes": plan.work / "notes",
                "unfinished": unfinished,
            }
            if outcomes:
                write_stage(stage, job, outcomes, Path(plan.table(stage)))
        _run_studies(plan, tables, threads)
        write_page(plan.results / "report.html")
        if finished.get("decomposition"):
            write_page(plan.results / "decomposition.html")
    return results / "partial" / "report.html"


def _finished(stage: str, instances: list[dict[str, str]], settings: Settings) -> list[Outcome]:
    worker = Worker(STAGES[stage].tasks(settings), settings)
    listed = tracked(instances, len(instances), f"Looking up {stage}")
    return [found for each in listed if (found := worker.look_up(each["name"], each["path"]))]


def _run_studies(plan: Plan, tables: Path, threads: int) -> None:
    features, runtimes = (tables / f"{name}.parquet" for name in ("features", "runtimes"))
    gather_feature_sets(Path(requests.extra_features(plan)), features)
    if plan.settings.runtimes.published:
        gather_published(
            Path(requests.published(plan)), features, runtimes, runtimes.with_stem("unmatched")
        )
    for name, study in STUDIES.items():
        paths = {table: features.with_stem(table) for table in study.inputs}
        if paths and all(path.exists() for path in paths.values()):
            inputs = {table: read_table(path).rows for table, path in paths.items()}
            for table, rows in study.run(inputs, plan.settings, threads).items():
                write_table(features.with_stem(table), rows, plan.settings.pick(["seed", name]))
