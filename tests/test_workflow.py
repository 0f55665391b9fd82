"""The workflow as users run it, in a folder whose path holds a space."""

import json
import shutil

import pandas as pd
import pyarrow.parquet as pq
import pytest
from helpers import PLAIN, satscope

from satscope import __version__, cover_curves, extract_features, generate, write_dimacs

QUICK = {"runtimes.solvers": "minisat,kissat", "evolution.checkpoints": "0,10"}
ODD_NAME = "odd/a name, #1 {x}='$(y)'.v2.cnf"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "my study"
    for n in range(3):
        random = generate("random", variables=40 + n, clauses=160, seed=n)
        write_dimacs(random, folder / f"cnf/random/{n}.cnf.xz")
        write_dimacs(generate("pigeonhole", holes=3 + n), folder / f"cnf/pigeons/{n}.cnf")
    return folder


def run(folder, *arguments, **settings):
    config = {"instances": "cnf", "feature_sets": "structure"} | QUICK | settings
    assignments = [f"{name}={value}" for name, value in config.items()]
    result = satscope("run", *arguments, "--cores", 2, "--config", *assignments, cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stderr


def table(folder, name):
    return pd.read_parquet(folder / f"results/tables/{name}.parquet").set_index("instance")


def test_a_run_ends_in_a_report_despite_a_bad_instance(folder):
    (folder / "cnf/odd").mkdir()
    (folder / "cnf" / ODD_NAME).write_text(PLAIN)
    (folder / "cnf/odd/cut.cnf").write_text(PLAIN[:-8])
    messages = run(folder)
    assert "refused: odd/cut.cnf: line 4" in "".join(messages.splitlines()[-8:])

    features, covers = table(folder, "features"), table(folder, "covers")
    assert features.status.value_counts().to_dict() == {"ok": 7, "refused": 1}
    assert features.family[ODD_NAME] == "odd"
    file = folder / "cnf/random/1.cnf.xz"
    expected = extract_features(file)
    assert features.loc["random/1.cnf.xz", list(expected)].to_dict() == expected
    curves = covers.loc["random/1.cnf.xz"].groupby("graph").circles.apply(list)
    assert curves.to_dict() == cover_curves(file)

    scores = pd.read_parquet(folder / "results/tables/classification.parquet")
    assert (scores.classifier == "tree").sum() == 31 + 1
    assert "odd/cut.cnf" in (folder / "results/report.html").read_text()
    assert {".csv", ".tex", ".pdf"} <= {p.suffix for p in (folder / "results/paper").iterdir()}
    header = json.loads(
        pq.read_schema(folder / "results/tables/covers.parquet").metadata[b"satscope"]
    )
    assert (header["format_version"], header["satscope_version"]) == (1, __version__)
    assert header["settings"]["structure"]["max_radius"] == 15
    assert "Nothing to be done" in run(folder)

    assert "A rule for each family" in (folder / "results/report.html").read_text()
    run(folder, "rules", **{"rules.comparison_rows": 20})
    assert "sorting network" in (folder / "results/rules.html").read_text()


def test_only_what_changed_is_computed_and_nothing_is_served_stale(folder):
    assert "computed 6 of 6" in run(folder, "features")
    first = table(folder, "features")

    (folder / "cnf/pigeons/0.cnf").touch()
    (folder / "cnf/random").rename(folder / "cnf/moved")
    assert "computed 0 of 6" in run(folder, "features")
    assert table(folder, "features").family.tolist() == ["moved"] * 3 + ["pigeons"] * 3

    (folder / "cnf/pigeons/new.cnf").write_text(PLAIN)
    assert "computed 1 of 7" in run(folder, "features")

    (folder / "cnf/pigeons/new.cnf").write_text(PLAIN.replace("cnf 5", "cnf 8"))
    assert "computed 1 of 7" in run(folder, "features")
    assert table(folder, "features").clause_variable_ratio["pigeons/new.cnf"] == 0.5

    assert "computed 7 of 7" in run(folder, "features", **{"structure.fit_radius": 2})
    assert set(table(folder, "features").dim_cvig_points) == {2}

    shutil.rmtree(folder / ".snakemake")  # staleness must not depend on Snakemake's own records
    assert "computed 0 of 7" in run(folder, "features")
    assert table(folder, "features").dim_cvig["pigeons/2.cnf"] == first.dim_cvig["pigeons/2.cnf"]


def test_a_fault_of_the_machine_is_retried_by_the_next_run(folder):
    (folder / "results/store").mkdir(parents=True)
    (folder / "results/store/alpha").symlink_to("/dev/null/nowhere")
    assert "Run the same command again" in run(folder, "features")
    assert set(table(folder, "features").status) == {"failed"}
    (folder / "results/store/alpha").unlink()
    run(folder, "features")
    assert set(table(folder, "features").status) == {"ok"}


@pytest.mark.parametrize(
    ("setting", "message"),
    [("instnces=cnf", "did you mean 'instances'"), ("instances=cfn", "no folder or sheet")],
)
def test_a_bad_setting_stops_the_run_before_any_job(folder, setting, message):
    result = satscope("run", "--config", setting, cwd=folder)
    assert result.returncode != 0
    assert message in result.stderr
    assert not (folder / "results/tables").exists()


def test_published_runtimes_take_the_place_of_runs_and_follow_their_file(folder):
    def publish(seconds):
        rows = "".join(f"pigeons/{n}.cnf;{seconds + n};TO\n" for n in range(3))
        (folder / "times.csv").write_text(f"Instance;Fast;Slow\n{rows}elsewhere.cnf;1;2\n")
        settings = {"runtimes.published": "times.csv", "runtimes.cutoff": 10}
        assert "times.csv has 3 of the 6 instances" in run(folder, "portfolio", **settings)
        scores = pd.read_parquet(folder / "results/tables/portfolio.parquet")
        return scores.set_index("selector").solved["virtual best"]

    assert (publish(1), publish(8)) == (3, 2)
    assert not (folder / "results/store/runs").exists()


def test_an_external_liar_stands_out_and_does_not_stop_the_run(folder):
    (folder / "liar.sh").write_text("echo s UNSATISFIABLE")
    messages = run(folder, "runtimes", **{"runtimes.external": "{liar: sh liar.sh}"})
    assert "18 runs of up to 60 s; at worst 0.30 CPU hours" in messages
    runs = table(folder, "runtimes")
    satisfiable = runs.index[runs.status == "sat"].unique()
    assert len(satisfiable)
    assert runs.index[runs.status == "wrong"].tolist() == satisfiable.tolist()
    assert f"liar has {len(satisfiable)} run(s) with status wrong" in messages
