"""The runtimes stage: a task a solver run, and the table with its answers checked across runs."""

import platform
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from satscope.features.subject import Subject
from satscope.pipeline.outcomes import Outcome
from satscope.pipeline.settings import Settings
from satscope.pipeline.tasks import Task
from satscope.solvers.runs import Solver, identity, run_solver
from satscope.solvers.settings import RunLimits
from satscope.tables.schema import ANSWERS
from satscope.tables.store import Result

Row = dict[str, Any]


def runtime_tasks(settings: Settings) -> list[Task]:
    section, limits = settings.runtimes, settings.run_limits
    return [
        Task(
            f"{name}/{seed}/{repetition}",
            "runs",
            {"version": 1, "solver": identity(solver), "seed": seed, "repetition": repetition},
            partial(_run, solver, limits, seed),
            limits,
        )
        for name, solver in section.all_solvers().items()
        for seed, repetition in product(section.seeds, range(section.repetitions))
    ]


def _run(solver: Solver, limits: RunLimits, seed: int, subject: Subject) -> Result:
    run = run_solver(subject.formula, solver, limits, seed)
    if run.status == "failed":
        return Result("failed", run.message)
    recorded = ("status", "checked", "cpu_seconds", "wall_seconds", "peak_mb", "version")
    values = {name: getattr(run, name) for name in recorded} | run.counters | _machine()
    if run.exceeded:
        return Result(
            run.status, run.message, values, {run.exceeded: getattr(limits, run.exceeded)}
        )
    return Result("ok", run.message, values)  # a crash or a lie is the solver's result too


@cache
def _machine() -> dict[str, str]:
    info = Path("/proc/cpuinfo")
    text = info.read_text().partition("\n\n")[0] if info.exists() else ""
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", text, re.MULTILINE))
    model = fields.get("model name") or platform.processor() or platform.machine()
    if "cpu family" in fields and "model" in fields:  # virtual machines give only a vague name
        model += f" (family {fields['cpu family']}, model {fields['model']})"
    return {"host": platform.node(), "cpu_model": model}


def runtime_rows(
    outcomes: Iterable[Outcome], expected: dict[str, str | None], limits: RunLimits
) -> Iterator[Row]:
    for outcome in outcomes:
        rows = [_row(outcome.instance, *item, limits) for item in outcome.results.items()]
        _cross_check(rows, expected[outcome.instance])
        for row in rows:
            yield _within(row, limits)


def _row(instance: str, task: str, result: Result, limits: RunLimits) -> Row:
    solver, seed, repetition = task.rsplit("/", 2)
    return {
        "instance": instance,
        "solver": solver,
        "seed": int(seed),
        "repetition": int(repetition),
        "status": "failed",  # unless the solver got as far as a status of its own
        "message": result.message,
        "cutoff": limits.cpu_seconds,
        "checked": False,
        **result.values,
    }


def _cross_check(rows: list[Row], expected: str | None) -> None:
    """A checked answer outranks the expected one, and that outranks an unchecked claim."""
    proofs = {row["status"]: row["solver"] for row in rows if row["checked"]}
    truth = next((answer for answer in ANSWERS if answer in proofs), expected)
    claims = [row for row in rows if row["status"] in ANSWERS]
    disputed = len({row["status"] for row in claims}) > 1
    for row in claims:
        said = f"answers {row['status'].upper()}, but"
        if truth and row["status"] != truth:
            evidence = f"{proofs.get(truth)} has a checked {'model' if truth == 'sat' else 'proof'}"
            reason = evidence if truth in proofs else f"{truth.upper()} is expected"
            row |= {"status": "wrong", "checked": False, "message": f"{said} {reason}"}
        elif expected and truth != expected:
            row["message"] = f"{said} {expected.upper()} is expected, which is a mistake"
        elif disputed and not truth:
            row["message"] = f"{said} another run disagrees, and neither could be checked"


def _within(row: Row, limits: RunLimits) -> Row:
    """The run as it would have ended under today's limits, which may be lower than its own."""
    if row["status"] in ("failed", "wrong"):
        return row
    if row["cpu_seconds"] >= limits.cpu_seconds or row["wall_seconds"] >= limits.wall_seconds:
        cpu = min(row["cpu_seconds"], limits.cpu_seconds)
        return row | {"status": "timeout", "checked": False, "cpu_seconds": cpu}
    if row["peak_mb"] >= limits.memory_mb:
        return row | {"status": "memout", "checked": False}
    return row


def runtime_notes(rows: list[Row]) -> list[str]:
    """For the run's last lines: each solver's doubtful runs, by kind, with the first of them."""
    doubtful = defaultdict(list)
    for row in rows:
        if row["message"] and row["status"] in ("wrong", "crash", *ANSWERS):
            doubtful[row["solver"], row["status"]].append(row)
    notes = [
        f"runtimes: {solver} has {len(runs)} run(s) with status {status}, such as "
        f"{runs[0]['instance']}: {runs[0]['message']}"
        for (solver, status), runs in doubtful.items()
    ]
    if len(models := {row["cpu_model"] for row in rows if "cpu_model" in row}) > 1:
        notes.append(f"runtimes: times come from different CPUs: {'; '.join(sorted(models))}")
    return notes
