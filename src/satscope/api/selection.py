"""Algorithm selection from Python: evaluate the selectors on a scenario, or export a run as one."""

import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from satscope import __version__
from satscope.formula.dimacs import FilePath
from satscope.pipeline.selection import read_results, read_scenario, selection_table
from satscope.progress import say
from satscope.tables.aslib import Aslib, summarise_holes, write_aslib

_README = """\
Runs of SAT solvers and features of CNF formulas, exported by satscope {version}.

Instances: one for each distinct formula. ground_truth.arff gives its family, its hash in the
Global Benchmark Database, and its answer if a solver found one and none contradicted it.

Runs: CPU seconds. Each is the median over the seeds, repetitions and copies of the formula, and
the slower of two middle runs. So every algorithm is declared deterministic. An unsolved run has
the cutoff as its time; "other" is a wrong answer, and "crash" an end without any answer.

Features: satscope's, a step a group, in CPU seconds. A step that provides nothing is work that
groups share. A value is missing where it is undefined for the formula or its step did not end
in "ok"; "other" means that the formula was too large for the step, that simplification left
nothing to measure, or that the step failed. A step that did not finish costs the most that it
took on any instance.

Folds: dealt at random from the seed {seed}.
"""


def evaluate_scenario(
    folder: FilePath,
    selectors: str | Sequence[str] | None = None,
    *,
    seed: int = 0,
    threads: int | None = None,
) -> pd.DataFrame:
    """A row for each of the `selectors` (default: all), the single best and the virtual best.

    `folder` is an ASlib scenario or a results folder. Its holes go to standard error.
    """
    aslib = _with_holes_said(read_scenario(Path(folder), seed))
    names = selectors.split(",") if isinstance(selectors, str) else selectors
    return selection_table(aslib, names, seed, threads or os.cpu_count() or 1)


def export_scenario(results: FilePath, folder: FilePath, *, seed: int = 0) -> None:
    """Write a run's features and runtimes as an ASlib scenario, with folds drawn from `seed`."""
    aslib = _with_holes_said(read_results(Path(results), seed))
    holes = (": ".join(hole.dropna()) for _, hole in aslib.holes.iterrows())
    readme = "\n".join([_README.format(version=__version__, seed=seed), *holes, ""])
    write_aslib(aslib, Path(folder), readme)


def _with_holes_said(aslib: Aslib) -> Aslib:
    for line in summarise_holes(aslib.holes):
        say(line)
    return aslib
