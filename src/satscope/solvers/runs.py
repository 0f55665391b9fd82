"""One run of one solver on one formula, with its answer checked."""

import os
import re
import signal
import tempfile
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from satscope.atomic import is_full
from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.formula.generators.dice import Dice
from satscope.formula.generators.shuffle import shuffled
from satscope.formula.simplify import Assignment, satisfied
from satscope.formula.writer import write_dimacs
from satscope.settings import unknown
from satscope.solvers import builtin
from satscope.solvers.command import Command
from satscope.solvers.limited import Ending, run_function, run_program
from satscope.solvers.output import Answer
from satscope.solvers.settings import RunLimits

_PROOF_TIME_FACTOR = 8  # the SAT Competition allows its checker 8 times the solver's time
_BYTES_A_LITERAL = 32


@dataclass(frozen=True)
class External:
    """A competition-style program, and the checker of the proofs that it writes."""

    command: Command
    checker: Command | None = None
    interrupts: bool = False  # at the limit of CPU time it first gets SIGINT, to print its counters

    @classmethod
    def parse(cls, line: str, proof_checker: str | None = None) -> "External":
        command = Command.parse(line, ("cnf", "model", "proof", "seed"))
        checker = Command.parse(proof_checker, ("cnf", "proof")) if proof_checker else None
        if checker and not checker.takes("proof"):
            checker = Command((*checker.words, "{proof}"))
        return cls(command, checker if command.takes("proof") else None)

    @property
    def takes_seed(self) -> bool:
        return self.command.takes("seed")


Solver = builtin.Builtin | External


@dataclass(frozen=True)
class Run:
    """`status` is sat, unsat, timeout, memout, crash, wrong, or failed for the machine's fault."""

    status: str
    message: str | None
    checked: bool
    cpu_seconds: float
    wall_seconds: float
    peak_mb: float
    version: str
    exceeded: str | None
    counters: dict[str, int] = field(default_factory=dict)
    model: Assignment | None = field(default=None, repr=False)


def find_builtin(name: str) -> builtin.Builtin:
    if name.lower() not in builtin.BUILTIN:
        raise InputError(unknown("solver", name, builtin.BUILTIN))
    return builtin.BUILTIN[name.lower()]


def identity(solver: Solver) -> object:
    """All about a solver that affects its runs, as plain data."""
    if isinstance(solver, External):
        return [solver.command.identity, solver.checker and solver.checker.identity]
    return solver.version


def run_solver(formula: Formula, solver: Solver, limits: RunLimits, seed: int = 0) -> Run:
    """A seed other than 0 shuffles the formula for a solver that takes none; no model is kept."""
    if seed and not solver.takes_seed:
        return replace(run_solver(shuffled(formula, Dice(seed)), solver, limits), model=None)
    if isinstance(solver, External):
        with tempfile.TemporaryDirectory(prefix="satscope-") as folder:
            return _run_external(formula, solver, limits, seed, Path(folder))
    builtin.warm_up()
    ending = run_function(partial(solver.load, formula, seed), limits)
    return _judge(formula, ending, ending.result or Answer(None), solver.version)


def _run_external(
    formula: Formula, solver: External, limits: RunLimits, seed: int, folder: Path
) -> Run:
    cnf, model = folder / "formula.cnf", folder / "model"
    proof = folder / "proof" if solver.checker else os.devnull
    write_dimacs(formula, cnf)  # solvers disagree on odd DIMACS, so each gets it as we read it
    command = solver.command.filled(cnf=cnf, model=model, proof=proof, seed=seed)
    room = _BYTES_A_LITERAL * formula.variables
    ending = run_program(command, limits, folder, room, solver.interrupts)
    transcript, written = ending.result, b""
    if model.is_file():
        with model.open("rb") as file:
            written = file.read(transcript.room + 1)
    digest = f"SHA-256 {solver.command.identity[0][:12]}"
    version = f"{transcript.version} ({digest})" if transcript.version else digest
    run = _judge(formula, ending, transcript.parse(ending.exit_code, written), version)
    if run.status != "timeout" and not run.checked and is_full(folder):
        return replace(run, status="failed", message=f"the disk under {folder.parent} is full")
    if run.status == "crash" and transcript.last_line:
        return replace(run, message=f"{run.message}; it last printed: {transcript.last_line}")
    if run.status == "unsat" and solver.checker:
        write_dimacs(formula, cnf)  # the solver could have changed it
        return _with_proof_checked(run, solver.checker.filled(cnf=cnf, proof=proof), limits, folder)
    return run


def _with_proof_checked(run: Run, command: list[str], limits: RunLimits, folder: Path) -> Run:
    longer = {n: _PROOF_TIME_FACTOR * getattr(limits, n) for n in ("cpu_seconds", "wall_seconds")}
    transcript = run_program(command, limits.model_copy(update=longer), folder).result
    verdicts = set(re.findall(rb"(?:^|\r)s (NOT )?VERIFIED", transcript.tail, re.MULTILINE))
    if not verdicts:
        return replace(run, message=f"the proof checker gave no verdict: {transcript.last_line}")
    if any(verdicts):
        return replace(run, status="wrong", message="the checker rejects its proof")
    return replace(run, checked=True)


def _judge(formula: Formula, ending: Ending, answer: Answer, version: str) -> Run:
    status, message = _outcome(ending, answer)
    model = None
    if status == "sat" and answer.model is None:
        message = "gave no model to check; MiniSat needs {model} in its command"
    elif status == "sat" and answer.model is not None:
        model, message = _checked(formula, answer.model)
        status = "wrong" if message else status
    measured = (ending.cpu_seconds, ending.wall_seconds, ending.peak_mb)
    checked = model is not None
    return Run(
        status, message, checked, *measured, version, ending.exceeded, answer.counters, model
    )


def _outcome(ending: Ending, answer: Answer) -> tuple[str, str | None]:
    if ending.starved:
        return (
            "failed",
            "got too little CPU before the wall-clock limit; is the machine overloaded?",
        )
    if ending.exceeded:
        idle = "idle until the wall-clock limit" if ending.exceeded == "wall_seconds" else None
        return "memout" if ending.exceeded == "memory_mb" else "timeout", idle
    if -ending.exit_code in (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        return "failed", f"was stopped from outside ({signal.Signals(-ending.exit_code).name})"
    if ending.exit_code < 0:
        return (
            "crash",
            f"ended by signal {-ending.exit_code} ({signal.strsignal(-ending.exit_code)})",
        )
    if answer.fault:
        return "wrong", answer.fault
    if answer.satisfiable is None:
        return "crash", f"gave no answer, and exit code {ending.exit_code}"
    return "sat" if answer.satisfiable else "unsat", None


def _checked(formula: Formula, literals: NDArray[np.int64]) -> tuple[Assignment | None, str | None]:
    """The assignment if it is a model, or else the reason. Surplus variables are ignored."""
    literals = literals[(literals >= -formula.variables) & (literals <= formula.variables)]
    assignment = np.zeros(formula.variables + 1, np.int8)
    assignment[np.abs(literals)] = np.sign(literals)
    if len(both := literals[assignment[np.abs(literals)] != np.sign(literals)]):
        return None, f"its model makes variable {abs(both[0])} both true and false"
    if len(false := np.flatnonzero(~satisfied(formula, assignment))):
        return None, f"its model fails {len(false)} clause(s), first clause {false[0] + 1}"
    return assignment, None
