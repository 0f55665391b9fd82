"""The workflow on a real SLURM. `make test-slurm` starts one, and runs this on the built wheel."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from comparing import assert_same_tables
from helpers import satscope

from satscope import generate, write_dimacs

pytestmark = pytest.mark.skipif(
    "SATSCOPE_TEST_SLURM" not in os.environ,
    reason="needs a SLURM of its own: as root, with slurm-wlm and munge, run `make test-slurm`",
)

CHECKOUT = Path(__file__).parents[1]
IMPATIENT = ["--slurm-init-seconds-before-status-checks=2", "--seconds-between-status-checks=1"]

# Its second call cancels the job, and its fourth dies as a process over its memory does.
UNLUCKY_SOLVER = """
calls="$(dirname "$0")/calls"
echo call >> "$calls"
case $(wc -l < "$calls") in
    2) scancel "$SLURM_JOB_ID"; sleep 50 ;;
    4) kill -KILL $$ ;;
esac
echo s UNSATISFIABLE
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "my study"
    for n in range(4):
        write_dimacs(generate("pigeonhole", holes=2 + n), folder / f"cnf/pigeons/{n}.cnf")
    return folder


def jobs(folder):
    """What SLURM says of the jobs that came from `folder`, oldest first."""
    command = ["squeue", "--noheader", "--states=all", "--sort=i", "--format=%Z|%k|%T|%m|%l|%c"]
    lines = subprocess.check_output(command, text=True, timeout=30).splitlines()
    columns = ["folder", "rule", "state", "memory", "time", "cpus"]
    table = pd.DataFrame([line.split("|") for line in lines], columns=columns)
    table["rule"] = [re.sub(r"rule_(shard_wildcards_)?|_small.*", "", rule) for rule in table.rule]
    return table[table.folder == str(folder)]


def test_an_installed_package_gives_the_tables_of_a_local_run(folder):
    for n in range(3):
        random = generate("random", variables=40 + n, clauses=160, seed=n)
        write_dimacs(random, folder / f"cnf/random/{n}.cnf.xz")
    (folder / "cnf/random/cut.cnf").write_text("p cnf 2 2\n1 2 0\n-1")
    settings = ["instances=cnf", "feature_sets=structure", "evolution.checkpoints=0,10"]
    settings += ["runtimes.solvers=minisat,kissat", "runtimes.memory_mb=1000", "recompute=true"]
    settings += ["classification.forest_trees=50", "portfolio.resamples=200"]

    dry = satscope("run", "--profile=slurm", "--dry-run", "--config", *settings, cwd=folder)
    assert re.search(r"^shard +4$", dry.stdout, re.MULTILINE), dry.stdout
    run = satscope("run", "--profile", "slurm", *IMPATIENT, "--config", *settings, cwd=folder)
    assert run.returncode == 0, run.stderr
    assert "random/cut.cnf" in (folder / "results/report.html").read_text()

    queued = jobs(folder).set_index("rule")
    stages, studies = (
        ["features", "covers", "evolution"],
        ["classification", "portfolio", "structure_rules"],
    )
    assert sorted(queued.index) == sorted([*stages, "runtimes", *studies])
    assert set(queued.state) == {"COMPLETED"}
    asked = queued[["memory", "time", "cpus"]].apply(tuple, axis=1)
    assert set(asked[stages]) == {("1401M", "11:00", "1")}
    assert asked["runtimes"] == ("2401M", "35:00", "1")  # 16 runs of 60 s, half again, and a start
    assert set(queued.time[studies]) == {"1:01:00"}

    # Under `recompute`, a job that planned again would write a request with a nonce of its own.
    requests = (folder / "results/work").glob("*.json")
    nonces = [n for file in requests for n in re.findall(r'"nonce": (\d+)', file.read_text())]
    assert len(nonces) >= 6
    assert len(set(nonces)) == 1

    local = satscope("run", "--config", *settings, "results=local", cwd=folder)
    assert local.returncode == 0, local.stderr
    assert len(jobs(folder)) == len(queued)
    assert_same_tables(folder / "results", folder / "local")


def test_a_cancelled_job_and_a_killed_solver_are_retried_with_more_and_nothing_is_lost(folder):
    (folder / "solver.sh").write_text(UNLUCKY_SOLVER)
    (folder / "config.yaml").write_text(
        "instances: cnf\nlimits: {memory_mb: 1600}\ncluster: {max_minutes: 100}\n"
        "runtimes: {solvers: [], memory_mb: 100, external: {unlucky: sh solver.sh}}\n"
    )
    command = [sys.executable, "-m", "snakemake", "runtimes", "--profile", "profiles/slurm"]
    command += ["--directory", folder, *IMPATIENT]
    run = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, timeout=200)
    assert run.returncode == 0, run.stderr

    queued = jobs(folder)
    assert queued.state.tolist() == ["CANCELLED", "FAILED", "COMPLETED"]
    assert queued.memory.tolist() == ["1501M", "1901M", "2700M"]
    assert queued.time.tolist() == ["17:00", "41:00", "1:40:00"]
    runs = pd.read_parquet(folder / "results/tables/runtimes.parquet")
    assert runs.status.tolist() == ["unsat"] * 4
    assert len((folder / "calls").read_text().split()) == 4 + 2
