import csv
import gzip
import io
import json
import subprocess
import sys

import pandas as pd
from helpers import PLAIN, PLAIN_FORMULA, satscope

from satscope import extract_features, gbd_hash

FIVE = extract_features(PLAIN_FORMULA)


def test_features_gives_a_row_a_file_and_exits_1_on_a_refusal(tmp_path):
    (tmp_path / "a.cnf").write_text(PLAIN)
    (tmp_path / "b.cnf").write_text("p cnf 1 1\nx 0\n")
    result = satscope("features", "a.cnf", "b.cnf", "c.cnf", "--format", "json", cwd=tmp_path)
    good, bad, absent = json.loads(result.stdout)
    assert result.returncode == 1
    identity = {"variables": 5, "clauses": 4, "gbd_hash": gbd_hash(PLAIN_FORMULA)}
    assert good == {"path": "a.cnf", "status": "ok", "message": None} | identity | FIVE
    assert (bad["status"], bad["alpha"]) == ("refused", None)
    assert bad["message"] == "b.cnf: line 2: expected a literal but found 'x'"
    assert absent["message"] in result.stderr


def test_compressed_standard_input_is_read():
    command = [sys.executable, "-m", "satscope", "features", "-"]
    result = subprocess.run(command, input=gzip.compress(PLAIN.encode()), capture_output=True)
    assert gbd_hash(PLAIN_FORMULA) in result.stdout.decode()


def test_a_name_stays_text_in_csv(tmp_path):
    (tmp_path / '=1+"2",.cnf').write_text(PLAIN)
    result = satscope("features", ".", "--format", "csv", cwd=tmp_path)
    (row,) = csv.DictReader(io.StringIO(result.stdout))
    assert row["path"] == '\'=1+"2",.cnf'
    assert (row["alpha"], float(row["dim_vig"])) == ("", FIVE["dim_vig"])


def test_a_dash_is_standard_output_and_never_a_file(tmp_path):
    (tmp_path / "a.cnf").write_text(PLAIN)
    assert gbd_hash(PLAIN_FORMULA) in satscope("features", "a.cnf", "-o", "-", cwd=tmp_path).stdout
    assert "p cnf" in satscope("generate", "pigeonhole", "--holes=2", "-o-", cwd=tmp_path).stdout
    assert "give a file's name" in satscope("inspect", "a.cnf", "-o", "-", cwd=tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["a.cnf"]


def test_output_follows_its_suffix_and_never_replaces_a_formula(tmp_path):
    (tmp_path / "a.cnf").write_text(PLAIN)
    options = ["--details", "--config", "structure.fit_radius=2", "--output", "out.parquet"]
    assert satscope("features", "a.cnf", *options, cwd=tmp_path).returncode == 0
    assert pd.read_parquet(tmp_path / "out.parquet").dim_cvig_points.tolist() == [2]
    assert satscope("features", "--output", "a.cnf", "a.cnf", cwd=tmp_path).returncode == 2
    assert (tmp_path / "a.cnf").read_text() == PLAIN


def test_help_and_the_package_import_no_heavy_library():
    code = "import sys, satscope.cli.main; print({'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_setting_without_its_option_is_not_taken_for_a_file():
    result = satscope("features", "a.cnf", "--config", "seed=1", "structure.fit_radius=4")
    assert (result.returncode, result.stdout) == (2, "")
    assert "its own --config" in result.stderr


def test_a_missing_file_is_named_in_plain_words(tmp_path):
    result = satscope("learn", "suffix", "absent.csv", cwd=tmp_path)
    assert result.stderr == "satscope: absent.csv: no such file or directory\n"
