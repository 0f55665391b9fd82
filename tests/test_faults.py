"""Runs that are killed, interrupted, starved of disk or started twice."""

import errno
import json
import os
import random
import shutil
import signal
import sys
import time

import pandas as pd
import psutil
import pytest
from comparing import assert_same_tables
from helpers import PLAIN, satscope

from satscope import InputError, generate, write_dimacs
from satscope.pipeline.gather import gather
from satscope.pipeline.plan import Plan
from satscope.pipeline.worker import run_shard
from satscope.tables.store import Store

KILLS = int(os.environ.get("SATSCOPE_KILLS", 3))
INSTANCES = 2 * KILLS + 6
CONFIG = {
    "instances": "cnf",
    "feature_sets": "structure",
    "evolution": {"checkpoints": [0, 10]},
    # It waits while the file `hold` exists, which keeps a run open for as long as a test needs.
    "runtimes": {"solvers": ["minisat"], "external": {"slow": "sh slow.sh"}},
}
TARGETS = ("features", "covers", "evolution", "runtimes")


@pytest.fixture
def folder(tmp_path):
    for n in range(INSTANCES):
        formula = generate("random", variables=60 + n, ratio=6, seed=n)
        write_dimacs(formula, tmp_path / f"cnf/{n % 2}/{n}.cnf")
    wait = f"while [ -e {tmp_path}/hold ]; do touch {tmp_path}/held; sleep 0.05; done"
    (tmp_path / "slow.sh").write_text(f"sleep 0.1; {wait}; exit 20")
    (tmp_path / "config.yaml").write_text(json.dumps(CONFIG))
    return tmp_path


def start(folder):
    command = [sys.executable, "-m", "satscope", "run", *TARGETS, "--cores", "2"]
    with (folder / "log").open("w") as log:
        return psutil.Popen(command, cwd=folder, stderr=log, start_new_session=True)


def finish(folder, *settings):
    result = satscope("run", *TARGETS, "--cores", 2, *settings, cwd=folder)
    assert result.returncode == 0, result.stderr


def wait_until(condition, run):
    while not condition():
        assert run.poll() is None
        time.sleep(0.02)


def stored(folder):
    return {path: path.stat().st_mtime_ns for path in folder.glob("results/store/*/??/[!.]*.json")}


def test_kills_at_random_moments_lose_nothing_and_compute_nothing_twice(folder):
    finish(folder, "--config", "results=undisturbed")
    dice, seen = random.Random(0), {}
    for kill in range(KILLS):
        run = start(folder)
        # Every other kill waits for new results, so that they fall all over the run.
        while kill % 2 and run.poll() is None and len(stored(folder)) < len(seen) + 5:
            time.sleep(0.02)
        time.sleep(dice.uniform(0, 0.3) if kill % 2 else dice.uniform(0.5, 2))
        family = run.children(recursive=True) if run.poll() is None else []
        if family and kill % 3 == 1:
            family[0].kill()  # Snakemake alone
        elif family:
            os.killpg(run.pid, signal.SIGKILL)
        run.wait()
        assert not [p for p in psutil.wait_procs(family, timeout=10)[1] if p.status() != "zombie"]
        assert seen.items() <= stored(folder).items()
        seen = stored(folder)
    finish(folder)
    assert seen and seen.items() <= stored(folder).items()
    assert_same_tables(folder / "undisturbed", folder / "results")


def test_a_long_run_can_be_watched_reported_on_and_interrupted_but_not_joined(folder):
    (folder / "hold").touch()
    run = start(folder)

    def progress():
        result = satscope("status", "--format", "json", cwd=folder)
        assert f"on {os.uname().nodename}" in result.stderr
        return {row["stage"]: row["finished"] for row in json.loads(result.stdout)}

    wait_until((folder / "held").exists, run)
    wait_until(lambda: progress()["features"] == INSTANCES, run)
    assert progress()["runtimes"] == 0
    second = satscope("run", cwd=folder)
    assert (second.returncode, "another run (process" in second.stderr) == (2, True)
    assert satscope("prune", "--delete", cwd=folder).returncode == 2

    page = satscope("report", folder / "results", cwd="/").stdout.strip()
    assert f"runtimes lacks {INSTANCES} instances" in (folder / page).read_text()
    assert len(pd.read_parquet(folder / "results/partial/tables/features.parquet")) == INSTANCES

    family = run.children(recursive=True)
    os.killpg(run.pid, signal.SIGINT)
    assert run.wait(30) != 0
    assert not [p for p in psutil.wait_procs(family, timeout=10)[1] if p.status() != "zombie"]
    log = (folder / "log").read_text()
    assert ("Repeat the command" in log, "Traceback" in log) == (True, False)
    assert "Not running" in satscope("status", cwd=folder).stderr


def test_prune_keeps_what_any_experiment_on_the_store_uses(folder):
    def run(results, radius):
        settings = ["store=shared", f"results={results}", f"structure.fit_radius={radius}"]
        return satscope("run", "features", "--config", *settings, cwd=folder).stderr

    def unused(*options):
        rows = json.loads(satscope("prune", "a", "--format", "json", *options, cwd=folder).stdout)
        return {row["kind"]: row["unused"] for row in rows if row["unused"]}

    run("a", 3), run("b", 4), run("a", 5)
    (folder / "shared/alpha/00").mkdir(exist_ok=True)
    (folder / "shared/alpha/00/my notes.json").touch()
    assert unused() == unused("--delete") == {"dim_cvig": INSTANCES, "dim_vig": INSTANCES}
    assert unused() == {}
    assert (folder / "shared/alpha/00/my notes.json").exists()
    shutil.rmtree(folder / "b")
    assert "computed 0 of" in run("b", 4)


@pytest.fixture
def job(tmp_path):
    """One planned shard: its output, and the request that gathers it."""
    (tmp_path / "a.cnf").write_text(PLAIN)
    config = {"instances": tmp_path, "results": tmp_path / "out", "feature_sets": "structure"}
    inputs = Plan(config).gathering("features")
    return tmp_path / inputs["shards"][0], tmp_path / inputs["request"]


def test_a_full_disk_stops_a_job_and_is_never_stored(job, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Store, "put", full)
    with pytest.raises(OSError, match="No space"):
        run_shard(job[0].with_suffix(".json"), job[0])
    assert not job[0].exists()


@pytest.mark.parametrize("mishap", [os.unlink, lambda path: path.write_text("1 0\n")])
def test_an_input_that_goes_after_planning_is_a_failure_to_retry(job, tmp_path, mishap):
    mishap(tmp_path / "a.cnf")
    run_shard(job[0].with_suffix(".json"), job[0])
    gather(job[1], tmp_path / "features.parquet")
    assert pd.read_parquet(tmp_path / "features.parquet").status.tolist() == ["failed"]


def test_a_damaged_shard_is_dropped_to_be_rebuilt(job, tmp_path):
    run_shard(job[0].with_suffix(".json"), job[0])
    job[0].write_text(job[0].read_text().splitlines()[0])
    with pytest.raises(InputError, match="repeat the command"):
        gather(job[1], tmp_path / "features.parquet")
    assert not job[0].exists()
