import subprocess
import sys

import pytest
from helpers import PLAIN, satscope
from snakemake.cli import parse_config

from satscope import InputError
from satscope.cli.settings import nested
from satscope.pipeline.arguments import checked_arguments
from satscope.pipeline.launch import workflow_folder


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("path", ["run #2", "1.10", "007", "a: b", "[old]", "düb\\x", "True"])
def test_a_path_reaches_snakemake_as_typed(path):
    _, setting = checked_arguments(["--config", f"results={path}"])
    assert parse_config([setting]) == {"results": path}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--config instances=a features", "targets before --config"),
        ("--config instances=my folder", "not 'folder'"),
        ("features instances=a", "put --config before"),
        ("--config instances=a --config seed=1", "after one"),
        ("--configfile a --configfile b", "after one"),
        ("--configfile=absent.yaml", "no such settings file"),
    ],
)
def test_a_slip_is_named(line, message):
    with pytest.raises(InputError, match=message):
        checked_arguments(line.split())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("seed: 1".encode("utf-16"), "UTF-8"),
        ("seed: 1".encode("utf-16-le"), "UTF-8"),
        ("instances: düb".encode("cp1252"), "UTF-8"),
        (b"limits:\r\n\tcpu_seconds: 1", "line 2"),
        (b'instances: "C:\\Users"', "line 1"),
        (b"# seed: 1", "no settings"),
        (b"limits: {}\nseed: 1\nlimits: {}", "line 3: 'limits' is also given on line 1"),
        (b"limits:\n  memory_mb: 1\n  memory_mb: 2", "line 3: 'memory_mb'"),
        (b"seed: 1\t\nresults: a", "line 1: YAML does not take a tab"),
        ("seed: 1\nresults:\u00a0a\n".encode(), "line 2: YAML does not take a no-break space"),
        (b"results: a\nseed:3\n\nstore: b", "line 2: could not find expected ':'"),
        (b"results: 2026-13-02", "line 1: YAML cannot read"),
        (b"seed: 1\nresults: !new a", "line 2: YAML cannot read"),
        (b"runtimes:\n  external:\n    a: {{cnf}}", "line 3: put a value that starts with"),
        (b"limits: &a {cpu_seconds: *a}", "line 1: the value contains itself"),
        (b"seed: 010", "reads 010 as 8"),
        (b"tuning:\n  conflicts: 300.000", "line 2: YAML reads 300.000 as 300"),
        (b"evolution:\n  checkpoints: [0, 100, 1,000]", "line 2: 1,000 would be two"),
        (b"a: {grid: [0,85, 0,95]}", "0,85 would be two"),
        (b"results: 2026_01_02", "as 20260102; put the path in single quotes"),
    ],
)
def test_a_settings_file_that_would_be_misread_is_refused(tmp_path, content, message):
    (tmp_path / "config.yaml").write_bytes(content)
    with pytest.raises(InputError, match=f"config.yaml: .*{message}"):
        checked_arguments(["--configfile", "config.yaml"])


def test_sound_settings_files_pass(tmp_path):
    text = "\ufeffa: &a {b: [0,100,1000], c: [0.5, 1.0]}\r\nd: {<<: *a}\r\nresults: '1.10'\r\n"
    (tmp_path / "my.yaml").write_bytes(text.encode())
    shipped = [workflow_folder() / "config.yaml", *workflow_folder().glob("presets/*.yaml")]
    arguments = ["--configfile", "my.yaml", *map(str, shipped)]
    assert checked_arguments(arguments) == arguments


@pytest.mark.parametrize(("content", "code"), [("# seed: 1\n", 0), ("---\n", 0), ("a:\n\tb: 1", 2)])
def test_plain_snakemake_takes_comments_and_names_a_faulty_line(tmp_path, content, code):
    (tmp_path / "config.yaml").write_text(content)
    command = [sys.executable, "-m", "snakemake", "-s", workflow_folder() / "Snakefile", "--list"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.returncode == code and "Traceback" not in result.stderr
    assert ("config.yaml: line 2" in result.stderr) == bool(code)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("structure.fit_radius=8", {"structure": {"fit_radius": "8"}}),
        ("runtimes.published=run #2: ü", {"runtimes": {"published": "run #2: ü"}}),
        ("runtimes.external.v1.2=a {cnf}", {"runtimes": {"external": {"v1.2": "a {cnf}"}}}),
    ],
)
def test_a_dotted_name_means_the_same_to_every_command(word, expected):
    assert parse_config(checked_arguments(["--config", word])[1:]) == nested([word]) == expected


def test_a_notepad_file_and_a_dotted_solver_are_read(tmp_path):
    (tmp_path / "a.cnf").write_text(PLAIN)
    (tmp_path / "my.yaml").write_bytes("instances: .\r\nseed: 1\r\n".encode("utf-8-sig"))
    settings = ["runtimes.external.mine=true {cnf}", "runtimes.solvers=asat"]
    result = satscope("run", "runtimes", "-n", "--configfile", "my.yaml", "--config", *settings)
    assert "runtimes: 2 runs" in result.stderr
