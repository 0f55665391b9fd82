"""The paper's experiment as a preset: on a small scenario, and on SAT Race 2010."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from helpers import PLAIN, satscope

from satscope import InputError, extract_features, generate, write_dimacs
from satscope.pipeline import requests
from satscope.pipeline.launch import workflow_folder
from satscope.pipeline.paper import run_experiment
from satscope.pipeline.plan import Plan
from satscope.pipeline.settings import Settings
from satscope.report.experiment import write_experiment
from satscope.report.run import Run
from satscope.report.sections.published import learning_listing
from satscope.tables.parquet import read_table

PRESETS = sorted((workflow_folder() / "presets").glob("sat-*.yaml"))
QUICK = {"classification": {"forest_trees": 50}, "portfolio": {"resamples": 200}}
# Solver a solves only the randoms, and b only the pigeons; their features cost 9.5 of the 10 s.
IDS = [f"race/{family}/{family}{n}.cnf" for family in ("random", "pigeons") for n in range(12)]
STRANGERS = ["race/post/post0.cnf", "other/random/stranger.cnf"]


def arff(path, attributes, rows):
    lines = ["@relation r", "@attribute instance_id string", "@attribute repetition numeric"]
    lines += [f"@attribute {each}" for each in attributes]
    lines += ["@data", *(",".join(map(str, (name, 1, *rest))) for name, *rest in rows)]
    path.write_text("\n".join(lines) + "\n")


@pytest.fixture
def scenario(tmp_path):
    folder, ids = tmp_path / "TOY", IDS + STRANGERS
    folder.mkdir()
    description = {
        "scenario_id": "TOY",
        "performance_measures": ["runtime"],
        "performance_type": ["runtime"],
        "maximize": [False],
        "algorithm_cutoff_time": 10,
        "feature_steps": {"all": {"provides": ["x"]}},
        "default_steps": ["all"],
    }
    (folder / "description.txt").write_text(yaml.safe_dump(description))
    runs = [
        (name, solver, *((1, "ok") if family in name else (10, "timeout")))
        for name in ids
        for solver, family in (("a", "random"), ("b", "pigeons"))
    ]
    columns = ["algorithm string", "runtime numeric", "runstatus {ok,timeout}"]
    arff(folder / "algorithm_runs.arff", columns, runs)
    arff(folder / "feature_values.arff", ["x numeric"], [(i, int("random" in i)) for i in ids])
    costs = [(name, 9.5 if "pigeons" in name else 0.5) for name in ids]
    arff(folder / "feature_costs.arff", ["all numeric"], costs)
    return folder


def planned(folder, paper=(), **settings):
    track = {"track": "Toy", "size": 25, "prefix": "race/", "left_out": "post", **dict(paper)}
    return Plan({"results": folder / "results", "paper": track} | QUICK | settings)


def experiment(plan):
    tables = plan.results / "tables/paper"
    run_experiment(Path(requests.paper(plan)), tables, 1)
    return tables


def figures(path):
    return pd.read_csv(path).set_index("name")


@pytest.mark.parametrize("file", PRESETS, ids=lambda file: file.stem)
def test_a_preset_is_valid_and_runs_no_solver(file):
    settings = Settings.parse(yaml.safe_load(file.read_text()))
    assert settings.paper.track and settings.runtimes.runs == 0


def test_the_command_prints_a_preset():
    assert satscope("config", "--preset", PRESETS[0].stem).stdout == PRESETS[0].read_text()
    assert "did you mean 'sat-race-2010'" in satscope("config", "--preset", "sat-race").stderr


def test_the_workflow_joins_a_scenario_and_some_files(tmp_path, scenario):
    for n in range(2):
        random = generate("random", variables=40, clauses=160, seed=n)
        write_dimacs(random, tmp_path / f"cnf/Random{n}.cnf.xz")
        write_dimacs(generate("pigeonhole", holes=4 + n), tmp_path / f"cnf/pigeons{n}.cnf")
    (tmp_path / "cnf/pigeons2.cnf").write_text(PLAIN[:-8])
    (tmp_path / "cnf/stranger.cnf").write_text(PLAIN)
    given = {"scenario": "TOY", "prefix": "race/"}
    settings = QUICK | {"instances": "cnf", "feature_sets": "structure", "paper": given}
    (tmp_path / "my.json").write_text(json.dumps(settings))
    preset = workflow_folder() / "presets/sat-race-2010.yaml"
    result = satscope("run", "--cores", 2, "--configfile", preset, "my.json", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "of the 100 instances of SAT Race 2010, 25 are named, 4 have a formula" in result.stderr
    results = tmp_path / "results"
    assert len(pd.read_parquet(results / "tables/features.parquet")) == 5
    assert not (results / "tables/runtimes.parquet").exists()

    ours = figures(results / "paper/experiment/track-published-learning.csv")
    whole, files = ours["all_24_instances"], ours["the_4_with_a_file"]
    assert whole["Family named by the tree on SATzilla"] == "24 of 24 (100.0%)"
    assert whole["Solved by the single best solver"] == "12 of 24 (50.0%)"
    assert whole["Solved by nearest neighbours on SATzilla"] == "24 of 24 (100.0%)"
    assert whole["Solved by nearest neighbours on the five"] == "no data"
    assert files.str.contains(" of 4 ").all()
    assert ours["paper"]["Solved by the virtual best solver"] == "78 of 98"

    readable = [
        file for file in (tmp_path / "cnf").iterdir() if file.name.split(".")[0][-1] in "01"
    ]
    expected = np.median([extract_features(file)["modularity"] for file in readable])
    measured = figures(results / "paper/experiment/track-published-structure.csv").loc["Q"]
    assert (measured["value"], measured["coverage"]) == (pytest.approx(expected), "4 of 25")
    assert "The formulas of 4 of the 100 instances" in (results / "paper.html").read_text()
    assert (results / "paper/experiment/files-feature-scatter.pdf").read_bytes().startswith(b"%PDF")


def test_the_clustering_portfolio_pays_for_its_features(tmp_path, scenario):
    tables = experiment(planned(tmp_path, {"scenario": scenario}))
    solved = read_table(tables / "track/clustering.parquet").rows.set_index("feature_cost").solved
    assert solved.to_dict() == {False: 24, True: 12}


def test_a_table_of_runtimes_alone_gives_the_bounds(tmp_path):
    table = tmp_path / "race.csv"
    table.write_text("instance,a,b\nx/one.cnf,1,900\nx/two.cnf,900,2\npost/3.cnf,1,1\ny/4,3,900\n")
    plan = planned(tmp_path, runtimes={"published": table, "cutoff": 900})
    write_experiment(experiment(plan), tmp_path / "page.html", tmp_path / "paper")
    ours = figures(tmp_path / "paper/track-published-learning.csv")["all_3_instances"]
    assert ours[ours != "no data"].tolist() == ["2 of 3 (66.7%)", "3 of 3 (100.0%)"]
    assert "not for this track" in (tmp_path / "page.html").read_text()


def test_a_table_of_runtimes_outranks_the_scenario(tmp_path, scenario):
    table = tmp_path / "race.csv"
    table.write_text("instance,c,d\nrandom0,1,900\nrandom1,900,2\npigeons0,900,900\n")
    plan = planned(tmp_path, {"scenario": scenario}, runtimes={"published": table, "cutoff": 900})
    scores = read_table(experiment(plan) / "track/portfolio.parquet").rows.set_index("selector")
    assert scores.loc["virtual best", ["solved", "formulas", "cutoff"]].tolist() == [2, 3, 900]


def test_nothing_stands_in_for_missing_data(tmp_path, scenario):
    with pytest.raises(InputError, match="nothing of Toy is at hand"):
        requests.paper(planned(tmp_path))
    with pytest.raises(InputError, match="this target needs CNF files of Toy"):
        planned(tmp_path, {"scenario": scenario}).gathering("features")
    with pytest.raises(InputError, match=r"no id in .* starts with 'none/'"):
        requests.paper(planned(tmp_path, {"scenario": scenario, "prefix": "none/"}))
    with pytest.raises(InputError, match="has 26 instances, but Toy has 25"):
        requests.paper(planned(tmp_path, {"scenario": scenario, "prefix": ""}))
    with pytest.raises(InputError, match="needs a preset"):
        requests.paper(Plan({"results": tmp_path}))
    assert not (tmp_path / "results/instances").exists()


def test_sat_race_2010_from_satzillas_features(tmp_path, shared):
    preset = yaml.safe_load((workflow_folder() / "presets/sat-race-2010.yaml").read_text())
    paper = preset["paper"] | {"scenario": shared / "aslib/SAT12-INDU"}
    tables = experiment(planned(tmp_path, paper))
    ours = learning_listing({"race": Run(tables / "track")}, "").rows.set_index("name")
    assert ours["race"][ours["race_value"].notna()].str.contains(" of 98 ").sum() == 6
    assert ours["race_value"]["Family named by the tree on SATzilla"] > 0.7

    lines = (paper["scenario"] / "algorithm_runs.arff").read_text().splitlines()
    runs = [line.split(",") for line in lines if line.startswith(paper["prefix"])]
    solvable = {run[0] for run in runs if run[-1] == "ok" and "/post/" not in run[0]}
    assert ours["race_value"]["Solved by the virtual best solver"] == len(solvable) / 98
