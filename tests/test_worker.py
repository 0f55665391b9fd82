"""The store and the limits, seen through the worker that every shard runs."""

import os
import signal
import time

import pytest
from helpers import PLAIN

from satscope.pipeline.settings import Settings
from satscope.pipeline.stages import STAGES
from satscope.pipeline.tasks import Task
from satscope.pipeline.worker import Worker


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.cnf").write_text(PLAIN)
    return tmp_path / "a.cnf"


def process(file, tasks=None, **values):
    settings = Settings.parse({"results": file.parent, "feature_sets": "structure", **values})
    worker = Worker(tasks or STAGES["features"].tasks(settings), settings)
    with worker.sandbox:
        return worker.process(file.name, str(file))


def ratio(outcome):
    return outcome.results["clause_variable_ratio"].values["clause_variable_ratio"]


def test_the_key_is_the_formula_not_the_file(file):
    first = process(file)
    assert first.computed
    file.write_text("c the same formula\n" + PLAIN)
    again = process(file.rename(file.with_name("moved.cnf")))
    assert not again.computed
    assert again.results == first.results


def test_an_edit_that_keeps_size_date_and_gbd_hash_is_noticed(file):
    before, stat = process(file), file.stat()
    file.write_text(PLAIN.replace("cnf 5", "cnf 8"))
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    after = process(file)
    assert after.reading.values["gbd_hash"] == before.reading.values["gbd_hash"]
    assert (ratio(before), ratio(after)) == (4 / 5, 4 / 8)


def test_a_setting_recomputes_only_the_groups_that_use_it(file):
    before, after = process(file), process(file, structure={"fit_radius": 2})
    changed = {name for name, result in after.results.items() if result != before.results[name]}
    assert changed == {"dim_vig", "dim_cvig"}
    assert after.results["dim_cvig"].values["dim_cvig_points"] == 2


def test_recompute_and_damage_both_compute_again(file):
    process(file)
    assert process(file, recompute=True).computed
    (entry,) = file.parent.glob("store/clause_variable_ratio/*/*.json")
    for damaged in ("", "[1]", entry.read_text().replace("0.8", "0.9")):
        entry.write_text(damaged)
        assert ratio(process(file)) == 0.8


def misbehaving(action):
    """A task that does `action` on any but the warm-up formula, and then a sound task."""
    return [
        Task.computing(
            "bad", {}, lambda subject: (subject.formula.variables == 5 and action()) or {}
        ),
        Task.computing("good", {}, lambda subject: {"clauses": subject.formula.clauses}),
    ]


def spin():
    deadline = time.process_time() + 0.5
    while time.process_time() < deadline:
        pass


def hoard():
    block = b"x" * (900 << 20)
    time.sleep(0.1)
    return {"size": len(block)}


@pytest.mark.parametrize(
    ("action", "status", "tight"),
    [(spin, "timeout", {"cpu_seconds": 0.15}), (hoard, "memout", {"memory_mb": 800})],
)
def test_running_into_a_limit_is_stored_until_the_limit_is_raised(file, action, status, tight):
    tasks = misbehaving(action)
    outcome = process(file, tasks, limits=tight)
    assert (outcome.status, outcome.results["bad"].exceeded) == (status, tight)
    assert outcome.results["good"].values == {"clauses": 4}
    assert not process(file, tasks, limits=tight).computed
    assert process(file, tasks).status == "ok"


@pytest.mark.parametrize(
    ("action", "status"),
    [
        (lambda: os.kill(os.getpid(), signal.SIGKILL), "failed"),
        (lambda: bytearray(1 << 50), "failed"),
        (lambda: 1 / 0, "crash"),
    ],
)
def test_a_failure_is_reported_but_never_stored(file, action, status):
    outcome = process(file, misbehaving(action))
    assert outcome.status == status
    assert outcome.results["good"].status == "ok"
    assert process(file, misbehaving(dict)).status == "ok"


def test_a_file_that_changes_mid_run_is_not_stored_under_its_old_key(file):
    def edit_and_die():
        file.write_text("1 2 0\n")
        os.kill(os.getpid(), signal.SIGKILL)

    assert "changed" in process(file, misbehaving(edit_and_die)).results["good"].message
    assert not list(file.parent.glob("store/good/*"))
