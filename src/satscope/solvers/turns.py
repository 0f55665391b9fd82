"""Solve one formula by solvers that take turns."""

import time
from collections.abc import Callable, Iterable, Mapping
from itertools import chain

import psutil

from satscope.formula.cnf import Formula
from satscope.solvers.builtin import BUILTIN
from satscope.solvers.runs import Run, Solver, run_solver
from satscope.solvers.settings import RunLimits

Turn = tuple[str, float]  # a solver and its seconds
Log = Callable[[str], None]

LAST_RESORTS = ("kissat", "cadical")
FOREVER = 1e7


def whole_machine(cpu_seconds: float, wall_seconds: float = FOREVER) -> RunLimits:
    memory = psutil.virtual_memory().total >> 20
    return RunLimits(
        cpu_seconds=max(cpu_seconds, 1e-9), wall_seconds=wall_seconds, memory_mb=memory
    )


def take_turns(
    formula: Formula,
    planned: Iterable[Turn],
    external: Mapping[str, Solver],
    deadline: float,
    log: Log,
) -> Run | None:
    """Run the planned turns, and then the last resorts, until one answers or the time is up."""
    solvers, failed = {**BUILTIN, **external}, set[str]()
    for name, allowed in chain(planned, [(name, FOREVER) for name in LAST_RESORTS]):
        left = min(deadline - time.monotonic(), FOREVER)
        if left <= 0:
            return None
        if name in failed or allowed <= 0:
            continue
        run = run_solver(formula, solvers[name], whole_machine(min(allowed, left), left))
        remark = f"; {run.message}" if run.message else ""
        log(f"{name}: {run.status} after {run.cpu_seconds:.2f} s{remark}")
        if run.status == "unsat" or run.model is not None:
            return run
        if run.status != "timeout":
            failed.add(name)
    return None
