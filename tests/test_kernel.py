"""The kernels' cache, shared by machines with different processors."""

import os
import subprocess
import sys

import pytest

MODULE = """
from satscope.kernel import kernel

@kernel
def double(x):
    return 2 * x
"""
USE = "from doubling import double; print(double(21), len(double.stats.cache_hits))"

# Stands for a writer that looked at the cache before any other had written to it.
UNAWARE = "from numba.core.caching import IndexDataCacheFile as F; F._load_index = lambda _: {}; "


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "doubling.py").write_text(MODULE)
    return tmp_path


def run(folder, code=USE, **variables):
    inherited = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    command, options = [sys.executable, "-c", code], {"capture_output": True, "text": True}
    done = subprocess.run(command, cwd=folder, env=inherited | variables, timeout=60, **options)
    return done.stdout.split() or done.stderr


def cached(folder):
    return {file: file.read_bytes() for file in folder.rglob("*.nbc")}


def test_writers_with_different_processors_never_replace_each_others_code(folder):
    assert run(folder) == ["42", "0"]
    own = cached(folder)
    assert run(folder, UNAWARE + USE, NUMBA_CPU_NAME="generic") == ["42", "0"]
    assert own.items() < cached(folder).items()
    assert run(folder) == run(folder, NUMBA_CPU_NAME="generic") == ["42", "1"]


def test_a_damaged_or_outdated_kernel_is_compiled_again(folder):
    run(folder)
    ((file, code),) = cached(folder).items()
    file.write_bytes(code[: len(code) // 2])
    assert run(folder) == ["42", "0"]
    (folder / "doubling.py").write_text(MODULE.replace("2 *", "10 *"))
    assert run(folder) == ["210", "0"]


def test_a_kernel_follows_the_kernels_that_it_imports_and_no_others(tmp_path):
    package = tmp_path / "chain"
    package.mkdir()
    calls = "from chain.{0} import {0}\n" + MODULE.replace("double", "{1}").replace(
        "2 * x", "{0}(x)"
    )
    (package / "double.py").write_text(MODULE)
    (package / "middle.py").write_text(calls.format("double", "middle"))
    (package / "outer.py").write_text(calls.format("middle", "outer"))
    (package / "other.py").write_text(MODULE)
    use = "from chain.outer import outer; print(outer(21), len(outer.stats.cache_hits))"
    assert run(tmp_path, use) == ["42", "0"]
    assert run(tmp_path, f"import chain.other; {use}") == ["42", "1"]
    (package / "double.py").write_text(MODULE.replace("2 *", "10 *"))
    assert run(tmp_path, use) == ["210", "0"]


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME is Linux's")
def test_a_read_only_installation_caches_in_the_users_folder(folder):
    (folder / "__pycache__").touch()  # a file in the folder's place stops even root
    assert run(folder, XDG_CACHE_HOME=str(folder / "home")) == ["42", "0"]
    assert run(folder, XDG_CACHE_HOME=str(folder / "home")) == ["42", "1"]
    assert "set NUMBA_CACHE_DIR" in run(folder, XDG_CACHE_HOME=str(folder / "__pycache__"))
