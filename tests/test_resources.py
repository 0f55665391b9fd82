"""How work is cut for a cluster, and what each job asks for."""

import json
import re

import pytest
from helpers import PLAIN, satscope
from hypothesis import given
from hypothesis import strategies as st

from satscope import InputError
from satscope.pipeline import launch
from satscope.pipeline.instances import Instance
from satscope.pipeline.outcomes import Outcome, write_outcomes
from satscope.pipeline.plan import Plan
from satscope.pipeline.resources import BASE_MB, job_seconds, shard_needs, sizes, study_needs
from satscope.pipeline.settings import Settings
from satscope.pipeline.shards import Cost, Source, cut_shards
from satscope.tables.store import Result


def sources(megabytes):
    return [Source(Instance(f"{n}.cnf", "", None), (n,), mb) for n, mb in enumerate(megabytes)]


@pytest.fixture(scope="module")
def attempts(tmp_path_factory):
    def needs(stage, megabytes, **config):
        manifest = tmp_path_factory.mktemp("shard") / "manifest.json"
        manifest.write_text(json.dumps({"stage": stage} | sizes(sources(megabytes), 0)))
        return [shard_needs(Settings.parse(config), str(manifest), n) for n in (1, 2, 3, 4)]

    return needs


@given(
    stage=st.sampled_from(["features", "covers", "evolution", "runtimes"]),
    megabytes=st.lists(st.floats(0, 1e4), min_size=1, max_size=20),
    memory=st.integers(300, 10**6),
    minutes=st.integers(1, 10**5),
)
def test_requests_grow_to_the_limits_and_never_pass_them(
    attempts, stage, megabytes, memory, minutes
):
    config = {"limits": {"memory_mb": memory}, "cluster": {"max_minutes": minutes}}
    needs = attempts(stage, megabytes, **config)
    most = BASE_MB + memory + 8000 * (stage == "runtimes")
    for name, top in [("mem_mb", most), ("runtime", minutes)]:
        first, second, third, fourth = (getattr(each, name) for each in needs)
        assert 0 < first <= second <= third == fourth == top
    assert [each.on_failed for each in needs] == ["retry", "retry", "record", "record"]


@pytest.mark.parametrize(("name", "used_mb", "seconds"), [("structure", 600, 8), ("all", 1500, 60)])
def test_a_first_attempt_covers_what_files_of_100_mb_take(attempts, name, used_mb, seconds):
    first = attempts("features", [100] * 50, feature_sets=name)[0]
    assert used_mb < first.mem_mb - BASE_MB < 2 * used_mb
    assert 50 * seconds < 60 * first.runtime < 4 * 50 * seconds


def test_a_solver_job_has_room_for_every_run_to_reach_its_limits(attempts):
    first = attempts("runtimes", [1], runtimes={"cpu_seconds": 5000, "memory_mb": 30000})[0]
    assert first.mem_mb > 30000 + BASE_MB
    assert 60 * first.runtime > 7 * 5000


def test_a_study_asks_by_its_tables_and_for_more_on_a_retry(tmp_path):
    (table := tmp_path / "features.parquet").write_bytes(bytes(5_000_000))
    small = study_needs(Settings(), [], 8, 1)
    large, again = (study_needs(Settings(), [str(table)], 8, n) for n in (1, 2))
    assert small.mem_mb < large.mem_mb < again.mem_mb
    assert small.runtime < large.runtime < again.runtime


@pytest.mark.parametrize(("count", "megabytes"), [(30_000, 0.5), (3000, 150), (3000, 5000)])
def test_cluster_jobs_take_about_the_time_aimed_at(count, megabytes):
    cost, files = Cost(0.2, 0.3), sources([megabytes] * count)
    shards = cut_shards(files, cost, 1800).values()
    assert sorted(s.stamp for shard in shards for s in shard) == [s.stamp for s in files]
    assert all(450 < len(shard) * cost.of(megabytes) < 3600 for shard in shards)


def test_a_run_that_no_job_could_finish_is_refused():
    settings = Settings.parse({"runtimes": {"cpu_seconds": 5000}, "cluster": {"max_minutes": 60}})
    assert job_seconds(settings, "features") == 15 * 60
    with pytest.raises(InputError, match="60 minutes cannot finish a run of 5000 s"):
        job_seconds(settings, "runtimes")


def test_a_shard_that_failed_gets_more_in_the_next_run(tmp_path):
    (tmp_path / "a.cnf").write_text(PLAIN)
    asked = []
    for _ in range(3):
        plan = Plan({"instances": tmp_path, "results": tmp_path / "results"})
        (name,) = plan.gathering("features", cluster=True)["shards"]
        output = tmp_path / name
        asked.append(shard_needs(plan.settings, str(output.with_suffix(".json")), 1).mem_mb)
        write_outcomes(output, [Outcome("a.cnf", Result("failed", "killed"), {})])
    assert asked[0] < asked[1] < asked[2] == BASE_MB + 16000


def test_a_workstation_keeps_its_short_jobs(tmp_path):
    for n in range(8):
        (tmp_path / f"{n}.cnf").write_text(PLAIN)
    settings = ["instances=.", "runtimes.cpu_seconds=10"]
    run = satscope("run", "runtimes", "--dry-run", "--config", *settings, cwd=tmp_path)
    assert int(re.search(r"^shard +(\d+)", run.stdout, re.MULTILINE)[1]) > 1


def test_the_slurm_profile_names_what_it_lacks(monkeypatch):
    monkeypatch.setattr(launch, "find_spec", lambda name: None)
    for arguments in (["--profile", "slurm"], ["--profile=slurm"]):
        with pytest.raises(InputError, match="pip install snakemake-executor-plugin-slurm"):
            launch.run_workflow(*arguments)
