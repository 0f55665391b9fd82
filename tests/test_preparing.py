"""The tuning study's first phase does each piece of work once."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from satscope import gbd_hash, generate, read_dimacs, write_dimacs
from satscope.features import extract
from satscope.formula.simplify import preprocessed
from satscope.pipeline import prune, worker
from satscope.pipeline.settings import Settings
from satscope.pipeline.tuning import preparing
from satscope.pipeline.tuning.job import Job

FORMULA = generate("pigeonhole", holes=6)


@pytest.fixture
def prepare(tmp_path, monkeypatch):
    """Returns the formula's row, and the parsing and preprocessing that any process did for it."""
    log, file = tmp_path / "log", tmp_path / "a.cnf"
    write_dimacs(FORMULA, file)

    def spy(module, name, word):
        real = getattr(module, name)

        def logged(*arguments):
            with log.open("a") as stream:
                print(word, file=stream)
            return real(*arguments)

        monkeypatch.setattr(module, name, logged)

    spy(extract, "read_dimacs", "parse")
    spy(worker, "read_dimacs", "parse")
    spy(preparing, "run_function", "preprocess")

    def run(**settings):
        log.write_text("")
        instance = {"name": "a", "family": "f", "unfetched": None, "path": str(file)}
        request = {"instances": [instance], "formulas": str(tmp_path / "formulas")}
        job = Job(request, Settings.parse({"results": tmp_path / "results", **settings}), {})
        (row,) = preparing.prepare(job, slice(None))["members"]
        return row, log.read_text().split()

    return run


def test_a_formula_is_parsed_and_preprocessed_once_unless_that_is_lost_or_unwanted(prepare):
    row, work = prepare()
    file, expected = Path(row["preprocessed"]), preprocessed(FORMULA)
    assert work == ["parse", "preprocess"]
    assert file.name == f"{gbd_hash(expected)}-{expected.variables}.cnf"
    assert gbd_hash(read_dimacs(file)) == gbd_hash(expected) != row["values"]["gbd_hash"]
    assert prepare() == (row, [])
    text = file.read_bytes()
    file.unlink()
    assert (prepare()[1], file.read_bytes()) == (work, text)
    file.write_text("damaged")
    assert (prepare(recompute=True)[1], file.read_bytes()) == (work, text)


def test_a_generated_formulas_answer_is_found_again_only_on_request(tmp_path, monkeypatch):
    real, runs = preparing.run_solver, []
    monkeypatch.setattr(preparing, "run_solver", lambda *given: runs.append(1) or real(*given))
    dense = {"kind": "random", "answer": "unsat", "train": {"variables": 20, "ratio": 20}}
    settings = {"results": tmp_path, "tuning": {"classes": {"dense": dense}, "grid": False}}
    for recompute, total in ((False, 1), (False, 1), (True, 2)):
        request = {"instances": [], "formulas": str(tmp_path / "formulas")}
        job = Job(request, Settings.parse(settings | {"recompute": recompute}), {})
        preparing.prepare(job, slice(None))
        assert len(runs) == total


def test_preprocessing_that_ran_out_is_tried_again_only_under_a_higher_limit(prepare):
    row, _ = prepare(tuning={"cpu_seconds": 1e-6})
    assert (row["status"], row["preprocessed"]) == ("failed", "")
    assert row["message"] == "a: preprocessing: ran out of tuning.cpu_seconds"
    assert prepare(tuning={"cpu_seconds": 1e-6}) == (row, [])
    assert prepare()[0]["status"] == "ok"


def test_pruning_spares_the_features_that_only_tuning_asks_for(prepare, tmp_path, monkeypatch):
    row, _ = prepare(feature_sets=["structure"])
    results = tmp_path / "results"
    prune.note_use(Settings.parse({"results": results, "feature_sets": ["structure"]}))
    monkeypatch.setattr(prune.Record, "load", lambda _: SimpleNamespace(settings={"store": None}))
    assert {kind["unused"] for kind in prune.prune_store(results, delete=True)} == {0}
    assert prepare(feature_sets=["structure"]) == (row, [])
