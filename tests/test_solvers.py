import multiprocessing
import shutil
import sys
import time

import psutil
import pytest
from helpers import PLAIN_FORMULA

from satscope import Formula, InputError, generate
from satscope.solvers.builtin import BUILTIN, Builtin
from satscope.solvers.runs import External, identity, run_solver
from satscope.solvers.settings import RunLimits

LIMITS = RunLimits(cpu_seconds=0.5, wall_seconds=20, memory_mb=200)
PATIENT = RunLimits(cpu_seconds=20, memory_mb=200)  # touching new pages can take a second of CPU
SAT = generate("random", variables=120, ratio=3.8, seed=1)
UNSAT = generate("pigeonhole", holes=5)
MODEL = "echo 's SATISFIABLE'; echo 'v -1 -2 -3'; echo 'v -4 -5 0'"


@pytest.fixture
def script(tmp_path):
    """Make a shell script a solver. Afterwards, no process of any may be left."""

    def write(body, name="solver"):
        path = tmp_path / name
        path.write_text(f"#!/bin/sh\nexport MARK={tmp_path}\n{body}\n")
        path.chmod(0o755)
        return str(path)

    yield write
    assert not survivors(tmp_path)


def survivors(mark):
    processes = psutil.process_iter(["environ", "cmdline"])
    return [p for p in processes if str(mark) in str(p.info) and p.pid != psutil.Process().pid]


def python(code):
    return f"{sys.executable} -c '{code}'"


@pytest.mark.parametrize("name", BUILTIN)
def test_every_builtin_solver_answers_and_is_checked(name):
    def status(formula, seed=0):
        run = run_solver(formula, BUILTIN[name], LIMITS, seed)
        assert run.checked == (run.status == "sat")
        return run.status

    assert status(SAT) == status(SAT, seed=3) == status(Formula.from_clauses([], 2)) == "sat"
    assert status(Formula.from_clauses([[1, 1, 2], [2, -2, 3], [-1, 3]], 9)) == "sat"
    assert status(Formula.from_clauses([[1, 2], []])) == "unsat"
    assert status(UNSAT) == ("timeout" if name == "asat" else "unsat")


def test_a_seed_changes_the_search_and_repeats_it():
    conflicts = [
        run_solver(UNSAT, BUILTIN["minisat"], LIMITS, s).counters["conflicts"] for s in (0, 1, 1)
    ]
    assert conflicts[0] != conflicts[1] == conflicts[2]


def test_loading_is_neither_timed_nor_limited_as_solving():
    def load(formula, seed):
        deadline = time.process_time() + 0.7
        while time.process_time() < deadline:
            pass
        return BUILTIN["minisat"].load(formula, seed)

    run = run_solver(PLAIN_FORMULA, Builtin(load, "slow to load"), LIMITS)
    assert (run.status, run.cpu_seconds < 0.3) == ("sat", True)


@pytest.mark.parametrize("line", ["minisat {cnf} {model}", "cadical"])
def test_debians_solvers(line):
    if not shutil.which(line.split()[0]):
        pytest.skip(f"{line.split()[0]} is not installed")
    solver = External.parse(line)
    sat, unsat = (run_solver(formula, solver, LIMITS) for formula in (SAT, UNSAT))
    assert (sat.status, sat.checked, unsat.status) == ("sat", True, "unsat")
    assert unsat.counters["conflicts"] > 50
    assert 0 < sat.peak_mb < 50  # its own memory, not that of the Python that started it
    assert run_solver(Formula.from_clauses([]), solver, LIMITS).status == "sat"
    assert run_solver(generate("pigeonhole", holes=14), solver, LIMITS).status == "timeout"


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (MODEL, "sat", None),
        ("printf 's SATISFIABLE\\r\\nv -1 -2 -3 -4 77\\r\\n'", "sat", None),
        ("exit 10", "sat", "no model"),
        ("exit 20", "unsat", None),
        ("printf 'oh \\377 no\\n'; exit 3", "crash", "exit code 3; it last printed: oh \ufffd no"),
        ("echo 's UNKNOWN'", "crash", "no answer"),
        (f"{MODEL}; kill -SEGV $$", "crash", "signal 11"),
        ("kill -KILL $$", "failed", "SIGKILL"),
        ("echo 's SATISFIABLE'; echo 'v 1 2 3 4 5 0'", "wrong", "first clause 4"),
        ("echo 's SATISFIABLE'; echo 'v 1 -1 2 -2 3 -3 4 5 0'", "wrong", "both true and false"),
        ("echo 's SATISFIABLE'; echo 'v 1 two 0'", "wrong", "not a list of literals"),
        (f"{MODEL}; exit 20", "wrong", "both answers"),
        ("while :; do :; done", "timeout", None),
        ("trap '' TERM XCPU; (setsid sh -c 'while :; do :; done' &); sleep 60", "timeout", None),
        (f"(setsid sleep 60 &); sleep 60 & {MODEL}", "sat", None),
        (python('import time; a = b"x" * (1 << 29); time.sleep(60)'), "memout", None),
        ("yes 'v 1 2 3'", "timeout", None),
        ("cat /dev/zero", "timeout", None),
        (f"{MODEL}; yes 'c chatter' | head -c 20000000", "sat", None),
    ],
)
def test_solvers_that_misbehave(script, body, status, message):
    limits = PATIENT if status == "memout" else LIMITS
    run = run_solver(PLAIN_FORMULA, External.parse(script(body)), limits)
    assert run.status == status
    assert run.message is None if message is None else message in run.message


def test_memory_is_summed_over_children(script):
    hoard = python('import time; a = b"x" * (120 << 20); time.sleep(60)')
    run = run_solver(PLAIN_FORMULA, External.parse(script(f"{hoard} & {hoard}")), PATIENT)
    assert run.status == "memout"


def test_a_hang_ends_at_the_wall_clock_limit(script):
    limits = RunLimits(cpu_seconds=5, wall_seconds=0.5)
    run = run_solver(PLAIN_FORMULA, External.parse(script("sleep 60")), limits)
    assert (run.status, run.exceeded) == ("timeout", "wall_seconds")


def test_killing_the_caller_kills_the_solver(script, tmp_path):
    solver = External.parse(script("(setsid sleep 60 &); touch $MARK/started; sleep 60"))
    caller = multiprocessing.get_context("fork").Process(
        target=run_solver, args=(PLAIN_FORMULA, solver, LIMITS)
    )
    caller.start()
    while not (tmp_path / "started").exists():
        assert caller.is_alive()
        time.sleep(0.01)
    running = survivors(tmp_path)
    caller.kill()
    caller.join()
    assert running
    assert not psutil.wait_procs(running, timeout=10)[1]


@pytest.mark.parametrize(
    ("proof", "status", "checked"),
    [("good", "unsat", True), ("bad", "wrong", False), ("odd", "unsat", False)],
)
def test_a_proof_checker_has_the_last_word(script, proof, status, checked):
    solver = script(f'echo {proof} > "$2"; exit 20')
    verdicts = 'good) echo "s VERIFIED";; bad) echo "s NOT VERIFIED";;'
    checker = script(f'case $(cat "$2") in {verdicts} esac', "checker")
    run = run_solver(UNSAT, External.parse(f"{solver} {{cnf}} {{proof}}", checker), LIMITS)
    assert (run.status, run.checked) == (status, checked)


def test_a_solver_is_known_by_its_files_and_arguments_not_their_place(script):
    def known_as(body, name, arguments=""):
        return identity(External.parse(f"sh {script(body, name)} {arguments}"))

    assert known_as("exit 20", "a") == known_as("exit 20", "b")
    assert known_as("exit 20", "a") != known_as("exit 10", "a")
    assert known_as("exit 20", "a") != known_as("exit 20", "a", "--fast")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("no-such-solver", "neither an executable"),
        ("sh {cfn}", "did you mean 'cnf'"),
        ("sh < {cnf}", "no shell"),
        ("sh 'open", "quotation"),
        ("", "empty"),
    ],
)
def test_a_bad_command_is_refused(line, message):
    with pytest.raises(InputError, match=message):
        External.parse(line)
