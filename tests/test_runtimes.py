"""The runtimes stage: what it stores, reruns and calls wrong."""

import pytest
from helpers import PLAIN

from satscope.pipeline.runtimes import runtime_notes, runtime_rows, runtime_tasks
from satscope.pipeline.settings import Settings
from satscope.pipeline.worker import Worker

SCRIPTS = {
    "liar": "exit 20",
    "vague": "exit 10",
    "spinner": "while :; do :; done",
    "slow": "sleep 0.3; exit 10",
    "crasher": "kill -ABRT $$",
}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "a.cnf").write_text(PLAIN)

    def run(builtin, external, expected=None, **settings):
        """The rows by solver, and the names of the scripts that were started."""
        log = tmp_path / "log"
        log.write_text("")
        for name, body in SCRIPTS.items():
            (tmp_path / name).write_text(f"echo {name} >> {log}; {body}")
        commands = {name: f"sh {tmp_path / name}" for name in external}
        section = {"solvers": builtin, "external": commands, "cpu_seconds": 0.1} | settings
        checked = Settings.parse({"results": tmp_path, "runtimes": section})
        worker = Worker(runtime_tasks(checked), checked)
        with worker.sandbox:
            outcome = worker.process("a", str(tmp_path / "a.cnf"))
        assert not outcome.faults
        rows = list(runtime_rows([outcome], {"a": expected}, checked.run_limits))
        return {row["solver"]: row for row in rows}, log.read_text().split()

    return run


def test_raising_the_limit_reruns_only_timeouts_and_a_new_solver_only_itself(run):
    scripts = ["vague", "spinner", "crasher"]
    rows, started = run([], scripts)
    assert started == scripts
    assert [row["status"] for row in rows.values()] == ["sat", "timeout", "crash"]
    assert rows["spinner"]["cpu_seconds"] == rows["spinner"]["cutoff"] == 0.1
    assert run([], scripts)[1] == []
    assert run([], scripts, cpu_seconds=0.2)[1] == ["spinner"]
    assert run([], [*scripts, "liar"])[1] == ["liar"]
    assert run([], ["vague"], seeds=[0, 1], repetitions=2)[1] == ["vague"] * 3


def test_lowering_a_limit_censors_the_stored_runs(run):
    assert run([], ["slow"])[0]["slow"]["status"] == "sat"
    rows, started = run([], ["slow"], wall_seconds=0.2)
    assert (rows["slow"]["status"], started) == ("timeout", [])


def test_unsat_is_wrong_beside_a_checked_model_or_an_expected_sat(run):
    assert run([], ["liar"])[0]["liar"]["status"] == "unsat"
    assert run([], ["liar"], expected="sat")[0]["liar"]["status"] == "wrong"
    rows, _ = run(["minisat"], ["liar"])
    assert rows["liar"]["message"] == "answers UNSAT, but minisat has a checked model"
    assert "liar has 1 run(s) with status wrong" in runtime_notes(list(rows.values()))[0]


def test_a_checked_model_outranks_the_sheet_and_unchecked_claims_are_only_flagged(run):
    rows, _ = run(["minisat"], ["liar"], expected="unsat")
    assert (rows["minisat"]["status"], rows["liar"]["status"]) == ("sat", "wrong")
    assert "mistake" in rows["minisat"]["message"]
    rows, _ = run([], ["liar", "vague"])
    assert all("disagrees" in row["message"] for row in rows.values())


def test_different_cpus_are_flagged():
    rows = [{"message": None, "cpu_model": model} for model in ("A", "B")]
    assert runtime_notes(rows) == ["runtimes: times come from different CPUs: A; B"]
