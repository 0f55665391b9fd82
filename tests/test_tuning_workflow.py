import shlex
import shutil
import subprocess

import pandas as pd
import pytest
import yaml
from helpers import satscope

import satscope as api
from satscope.report.run import Run
from satscope.report.tuning import page
from satscope.tables.parquet import write_table

SMALL = {"jobs": 1, "seeds": 1, "test_seeds": 1, "sweep_formulas": 1, "contenders": 1}
TWO = {"luby": None, "rfirst": {"grid": [10, 100], "sweep": [10, 100]}}
CLASSES = {
    "unsat": {
        "kind": "random",
        "answer": "unsat",
        "train": {"variables": 60, "formulas": 2},
        "test": {"variables": 80, "formulas": 2},
    },
    "holes": {"kind": "pigeonhole", "train": [{"holes": 5}, {"holes": 6}], "test": {"holes": 7}},
}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def run(folder, target, **settings):
    (folder / "own.yaml").write_text(yaml.safe_dump(settings))
    result = satscope("run", "--cores", 1, target, "--configfile", "own.yaml", cwd=folder)
    assert result.returncode == 0, result.stderr
    return result.stderr


def table(folder, name):
    return pd.read_parquet(folder / "results" / "tables" / f"{name}.parquet")


@pytest.mark.parametrize("solver", ["ergo", pytest.param("minisat", marks=needs("minisat"))])
def test_a_study_ends_in_a_model_that_tunes_and_solves(solver, tmp_path):
    tuning = SMALL | {"solver": solver, "classes": CLASSES, "parameters": TWO}
    run(tmp_path, "tuning" if solver == "ergo" else "tuning_tables", tuning=tuning)
    runs, choices = table(tmp_path, "tuning_runs"), table(tmp_path, "tuning_choices")
    assert set(runs["status"]) <= {"unsat", "censored"}
    assert (runs["purpose"] == "grid").sum() == 4 * 4
    learnt_from = set(runs.loc[runs["purpose"] != "test", "instance"])
    assert not learnt_from & set(choices["instance"])
    assert choices.groupby("method").size().to_dict() == dict.fromkeys(
        ("default", "fixed", "paper", "ours", "family-best", "instance-best"), 3
    )

    model, file = tmp_path / "results" / "tuning.model", tmp_path / "a b.cnf"
    api.write_dimacs(api.generate("pigeonhole", holes=7), file)
    ours = choices.set_index(["instance", "method"])["setting"]["holes/test-01", "ours"]
    tuned = api.tune(file, model)
    assert " ".join(f"{n}={v}" for n, v in tuned.values.items()).lower() == ours
    if solver == "ergo":
        assert "best fixed setting" in (tmp_path / "results" / "tuning.html").read_text()
        solved = satscope("solve", file, "--model", model)
        assert solved.returncode == 20 and shlex.join(tuned.flags) in solved.stdout
    else:
        flags = satscope("tune", file, "--model", model).stdout.split()
        assert subprocess.run(["minisat", *flags, file], capture_output=True).returncode == 20
        solvers = {"minisat": "minisat {flags} {cnf} {model}"}
        easy = api.Formula.from_clauses([[1, 2], [-1]])
        assert api.solve(easy, model, solvers=solvers).model == [-1, 2]


@needs("cadical")
def test_another_solver_is_tuned_on_own_instances_and_nothing_runs_twice(tmp_path):
    (tmp_path / "own").mkdir()
    for seed in range(4):
        formula = api.generate("random", variables=90 + seed, ratio=4.4, seed=seed)
        api.write_dimacs(formula, tmp_path / "own" / f"{seed}.cnf")
    (tmp_path / "own" / "bad.cnf").write_text("p cnf 1 1\nx 0\n")
    tuning = SMALL | {
        "solver": "cadical {flags} -c {conflicts} {cnf}",
        "parameters": {
            "restartint": {"default": 2, "grid": [2, 50], "flag": "--restartint={value}"}
        },
        "grid": False,
        "conflicts": 60,
        "test_conflicts": 70,
    }
    log = run(tmp_path, "tuning_tables", instances="own", tuning=tuning)
    assert "1 instance(s) could not be used" in log and "bad.cnf: line 2" in log
    first = table(tmp_path, "tuning_runs")
    assert "censored" in set(first["status"]) and (first["conflicts"] <= first["budget"]).all()
    assert first.groupby(first["purpose"] == "test")["budget"].max().tolist() == [60, 70]
    assert set(table(tmp_path, "tuning_choices")["instance"]) == {"3.cnf"}
    log = run(tmp_path, "tuning_tables", instances="own", tuning=tuning | {"cap": 3})
    assert "tuning: computed 0 of" in log
    with pytest.raises(api.InputError, match="give the solver that was tuned"):
        api.solve(formula, tmp_path / "results" / "tuning.model")


def test_the_page_names_formulas_that_need_no_search(tmp_path):
    runs = pd.DataFrame({"instance": ["easy", "easy", "hard", "hard"], "conflicts": [0, 0, 0, 9]})
    write_table(tmp_path / "tuning_runs.parquet", runs, {})
    formulas = pd.DataFrame({"instance": ["easy", "hard"], "status": "ok"})
    write_table(tmp_path / "tuning_instances.parquet", formulas, {})
    (finding,) = page._formulas(Run(tmp_path)).findings
    assert finding.headline == "No run had a conflict on 1 of 2 formulas."
    assert "solves easy." in finding.detail


def test_a_file_that_is_no_tuning_model_is_refused(tmp_path):
    (tmp_path / "model").write_text("p cnf 1 1\n1 0\n")
    result = satscope("tune", tmp_path / "model", "--model", tmp_path / "model")
    assert result.returncode == 2 and "not a model of the target `tuning`" in result.stderr
