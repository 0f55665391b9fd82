import time
import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import PLAIN, satscope

from satscope import (
    Formula,
    InputError,
    feature_table,
    generate,
    solve,
    train_selector,
    write_dimacs,
)
from satscope.api import solving
from satscope.features.group import Group
from satscope.features.groups import groups_of
from satscope.studies.model_file import load_model
from satscope.studies.selection.model import Model
from satscope.tables.parquet import write_table


def random_formula(seed):
    return generate("random", variables=300 + seed, ratio=3.5, seed=seed)


def is_model(formula, literals):
    true = set(literals)
    assert sorted(map(abs, literals)) == list(range(1, formula.variables + 1))
    return all(true.intersection(clause) for clause in formula)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Trained on runs in which ASAT alone solves random formulas, and `mine` alone pigeonholes."""
    folder = tmp_path_factory.mktemp("trained")
    for n in range(12):
        write_dimacs(random_formula(n), folder / f"cnf/random-{n}.cnf")
        write_dimacs(generate("pigeonhole", holes=4 + n), folder / f"cnf/pigeons-{n}.cnf")
    features = feature_table(folder / "cnf", details=True).assign(family=None)
    features["instance"] = features["path"]
    schema = {n: float if kind.kind in "fi" else str for n, kind in features.dtypes.items()}
    write_table(folder / "tables/features.parquet", features, {"seed": 0}, schema=schema)
    winners = {"asat": ("random", "sat"), "mine": ("pigeons", "unsat"), "liar": ("", "wrong")}
    runs = [
        (name, solver, status if f"{kind}-" in name else "timeout", 8.0, 10.0)
        for name in features["instance"]
        for solver, (kind, status) in winners.items()
    ]
    columns = ["instance", "solver", "status", "cpu_seconds", "cutoff"]
    write_table(folder / "tables/runtimes.parquet", pd.DataFrame(runs, columns=columns), {})
    train_selector(folder, folder / "my.model")
    return folder / "my.model"


def test_a_model_picks_the_solver_for_an_unseen_formula(model, tmp_path):
    (tmp_path / "mine.sh").write_text("exit 20")
    solvers, log = {"mine": f"sh {tmp_path}/mine.sh"}, []
    pigeons = generate("pigeonhole", holes=9, shuffle=True)
    assert solve(pigeons, model, solvers=solvers, log=log.append).status == "unsat"
    assert is_model(
        random_formula(50), solve(random_formula(50), model, solvers=solvers, log=log.append).model
    )
    assert [line.split(":")[0] for line in log] == ["schedule", "mine", "schedule", "asat"]
    assert load_model(model, {"portfolio": Model.built}).header.solvers == ["asat", "mine"]


def test_features_are_stopped_within_the_time_limit_and_finished_groups_count(model, monkeypatch):
    formula, log = random_formula(50), []
    header = load_model(model, {"portfolio": Model.built}).header
    whole, measured = header.measure(formula, log.append, 5)
    assert measured.all()
    assert np.array_equal(whole, header.measure(formula, log.append)[0], equal_nan=True)
    quick, (*_, last) = Group.measure, header.groups
    (lost,) = (group.features for group in groups_of(["all"]) if group.name == last)

    def endless(group, subject):
        while group.name == last and vars(subject).get("formula") is formula:
            pass
        return quick(group, subject)

    monkeypatch.setattr(Group, "measure", endless)
    part, measured = header.measure(formula, log.append, 0.2)
    assert measured.any()
    assert measured[0].tolist() == [name not in lost for name in header.features]
    assert np.array_equal(part, np.where(measured, whole, np.nan), equal_nan=True)
    solve(formula, model, seconds=1, log=log.append)
    assert [line.split(":")[0] for line in log].count("features") == 2
    assert solve(formula, model, seconds=0).status == "unknown"


def test_a_presolver_leaves_most_of_a_short_time_limit_to_the_schedule(model, tmp_path):
    trained = load_model(model, {"portfolio": Model.built})
    longer = {"cutoff": 5000, "presolver": ("asat", 50), "patience": 2500}
    Model(trained.header.model_copy(update=longer), trained.policy).save(tmp_path / "long")
    pigeons, solvers = generate("pigeonhole", holes=9), {"mine": "sh -c 'exit 20'"}
    assert solve(pigeons, tmp_path / "long", solvers=solvers, seconds=20).status == "unsat"


def test_a_bad_model_is_never_printed_and_another_solver_takes_over(model, tmp_path):
    (tmp_path / "mine.sh").write_text("echo s SATISFIABLE; echo v 1 0")
    formula = generate("pigeonhole", holes=5)
    assert solve(formula, model, solvers={"mine": f"sh {tmp_path}/mine.sh"}).status == "unsat"


def test_a_model_holds_only_data_and_damage_is_a_clear_error(model, tmp_path):
    with np.load(model, allow_pickle=False) as arrays:
        assert all(arrays[name].dtype.kind in "if" for name in arrays if name != "header.json")
    (tmp_path / "cut.model").write_bytes(model.read_bytes()[:500])
    with zipfile.ZipFile(tmp_path / "other.model", "w") as archive:
        archive.writestr("header.json", "{}")
    for name in ("cut.model", "other.model"):
        with pytest.raises(InputError, match=f"{name}: not a"):
            solve(random_formula(0), tmp_path / name)


def test_the_default_schedule_answers_in_competition_format(tmp_path):
    formula = Formula.from_clauses(random_formula(1), 330)
    write_dimacs(formula, tmp_path / "a.cnf.xz")
    result = satscope("solve", tmp_path / "a.cnf.xz")
    lines = [line.split() for line in result.stdout.splitlines() if not line.startswith("c ")]
    assert (result.returncode, lines[0]) == (10, ["s", "SATISFIABLE"])
    *literals, zero = (int(word) for line in lines[1:] for word in line[1:])
    assert zero == 0
    assert is_model(formula, literals)


def test_unsat_and_unknown_have_their_exit_codes(tmp_path):
    result = satscope("solve", "-", input=PLAIN.replace("5 4", "5 5") + "0\n")
    assert (result.returncode, result.stdout.splitlines()[-1]) == (20, "s UNSATISFIABLE")
    write_dimacs(generate("pigeonhole", holes=16, shuffle=True), tmp_path / "hard.cnf")
    result = satscope("solve", tmp_path / "hard.cnf", "--time-limit", 0.3)
    assert (result.returncode, result.stdout.splitlines()[-1]) == (0, "s UNKNOWN")


def test_reading_counts_towards_the_time_limit(monkeypatch):
    monkeypatch.setattr(solving, "as_formula", lambda formula: time.sleep(0.6) or formula)
    log = []
    assert (solve(random_formula(0), seconds=0.5, log=log.append).status, log) == ("unknown", [])


def test_mistaken_options_are_named(tmp_path):
    twice = satscope("solve", "-", "--solver", "a=true", "--solver", "a=false", input=PLAIN)
    assert "two of --solver are named 'a'" in twice.stderr
    (tmp_path / "description.txt").touch()
    with pytest.raises(InputError, match="is an ASlib scenario"):
        train_selector(tmp_path, tmp_path / "my.model")


def test_a_solver_that_no_schedule_names_is_not_ignored():
    with pytest.raises(InputError, match="did you mean 'kissat'"):
        solve(random_formula(0), solvers={"kisat": "true"})


def test_training_says_how_to_use_the_model(model, capsys, tmp_path):
    train_selector(model.parent, tmp_path / "a.model")
    assert f"--model {tmp_path}/a.model --solver mine=COMMAND\n" in capsys.readouterr().err
