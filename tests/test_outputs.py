import json
import os

import pandas as pd
import pytest

from satscope import InputError, train_selector
from satscope.cli.output import check_output, emit
from satscope.pipeline.gather import gather_published
from satscope.pipeline.selection import read_run
from satscope.tables.parquet import write_table


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe.csv")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        emit([{"a": 1}], {"a": int}, None, pipe)
        assert reader.read() == b"a\n1\n"


def test_a_link_is_written_through_but_not_to_a_formula(tmp_path):
    (tmp_path / "real.csv").touch()
    (tmp_path / "link.csv").symlink_to("real.csv")
    emit([{"a": 1}], {"a": int}, None, tmp_path / "link.csv")
    assert (tmp_path / "real.csv").read_text() == "a\n1\n"
    (tmp_path / "other.csv").symlink_to("a.cnf")
    with pytest.raises(InputError, match="formula"):
        check_output(tmp_path / "other.csv")


def test_runtimes_of_an_earlier_formula_are_not_learnt_from(tmp_path):
    tables = [tmp_path / "tables" / f"{n}.parquet" for n in ("features", "runtimes", "unmatched")]
    row = {"instance": "a.cnf", "path": "a.cnf", "status": "ok", "gbd_hash": "a" * 32}
    write_table(tables[0], pd.DataFrame([row]), {})
    (tmp_path / "times.csv").write_text("instance,solver,time\na.cnf,one,1\n")
    settings = {"runtimes.published": str(tmp_path / "times.csv"), "runtimes.cutoff": 9}
    (tmp_path / "job").write_text(json.dumps({"settings": settings, "notes": f"{tmp_path}/notes"}))
    gather_published(tmp_path / "job", *tables)
    assert len(read_run(tmp_path)[1].rows) == 1
    write_table(tables[0], pd.DataFrame([row | {"gbd_hash": "b" * 32}]), {})
    with pytest.raises(InputError, match="different formulas"):
        train_selector(tmp_path, tmp_path / "model")
