"""Start the workflow from an installed package, in any folder."""

import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from satscope.errors import InputError


def workflow_folder() -> Path:
    """Where the Snakefile is: inside an installed wheel, or at the root of a checkout."""
    package = Path(__file__).parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1]


def run_workflow(*arguments: str) -> int:
    """Run Snakemake with `arguments` in the current folder, and return its exit code.

    A setting may be written `section.name=value`, which Snakemake itself does not take.
    `--profile slurm` is the profile that comes with satscope.

    >>> run_workflow("features", "--cores", "4", "--config", "instances=benchmarks")
    """
    from satscope.pipeline.arguments import checked_arguments

    snakefile = workflow_folder() / "Snakefile"
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(snakefile)]
    command += checked_arguments(arguments)
    for index, word in enumerate(command):
        if word == "--profile=slurm" or command[index - 1 : index + 1] == ["--profile", "slurm"]:
            command[index] = word.removesuffix("slurm") + _slurm_profile()
    with subprocess.Popen(command) as process:
        try:
            return process.wait()
        except KeyboardInterrupt:  # Snakemake has the signal too, and needs time to tidy up
            return process.wait()


def _slurm_profile() -> str:
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError(
            "--profile slurm needs Snakemake's executor for SLURM, which this installs:\n"
            f"{shlex.quote(sys.executable)} -m pip install snakemake-executor-plugin-slurm"
        )
    return str(workflow_folder() / "profiles" / "slurm")
