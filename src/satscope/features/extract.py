"""Features of files and formulas in this process: what `satscope features` and Python users get."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import call
from pathlib import Path

import numpy as np

from satscope.errors import DimacsError
from satscope.features.group import Group
from satscope.features.groups import columns_of
from satscope.features.settings import FeatureSettings
from satscope.features.subject import Subject, Values
from satscope.formula import scanner
from satscope.formula.cnf import Formula
from satscope.formula.dimacs import read_dimacs
from satscope.formula.files import find_formulas, printable
from satscope.formula.writer import gbd_hash
from satscope.progress import tracked
from satscope.tables.schema import FILE_COLUMNS
from satscope.threads import WORTH_SPREADING, crew, crew_size, spread

Job = Callable[[], Values]


def read_and_identify(path: str) -> tuple[Formula, Values]:
    """The formula in a file, and its sizes, hash, reader's notes and the CPU cost of reading."""
    formula, facts = _read(path)
    return formula, facts | {"gbd_hash": gbd_hash(formula)}


def _read(path: str) -> tuple[Formula, Values]:
    start = time.thread_time()
    formula = read_dimacs(path)
    return formula, {
        "message": "; ".join(formula.notes) or None,
        "variables": formula.variables,
        "clauses": formula.clauses,
        "read_seconds": time.thread_time() - start,
    }


def measure(formula: Formula, groups: Iterable[Group], settings: FeatureSettings) -> Values:
    return _measure(Subject(formula, settings), list(groups), [])


def _measure(subject: Subject, groups: Sequence[Group], chores: list[Job]) -> Values:
    """A crew shares the work on a large formula: first up to the graphs, and then from them on.

    One thread does all that needs the formula first, and lets go of it before the VIG is built.
    """
    later = [group for group in groups if "vig" in group.steps]
    chores += [partial(group.measure, subject) for group in groups if group not in later]
    shared = crew_size() > 1 and len(subject.formula.literals) > WORTH_SPREADING

    def build_graphs() -> Values:
        subject.build_graphs(not shared and all(group.graphs_suffice for group in later))
        return {}

    if later:
        chores.insert(0 if shared else len(chores), build_graphs)
    values: Values = {}
    rest: list[Job] = [partial(group.measure, subject) for group in later]
    for jobs in (chores, rest):
        for found in spread(call, jobs) if shared else map(call, jobs):
            values |= found
    return values


def sample_formula() -> Formula:
    """A formula small enough to cost nothing and varied enough to reach every kernel."""
    clauses = [[v, -(v * 7 % 31 + 1), v // 3 + 32] for v in range(1, 32)]
    return Formula.from_clauses([*clauses, *([-v, v * v % 41 + 1] for v in range(1, 41))])


def warm_up(groups: Iterable[Group], settings: FeatureSettings) -> None:
    """Compile or load the kernels, so that no instance's cost includes that."""
    # Once glibc has freed a block this large, it recycles smaller ones instead of unmapping them.
    np.empty(30 << 20, np.uint8)
    scanner.warm_up()
    gbd_hash(sample_formula())
    measure(sample_formula(), groups, settings)


def file_columns(groups: Sequence[Group], details: bool) -> dict[str, type]:
    return FILE_COLUMNS | columns_of(groups, details) | ({"read_seconds": float} if details else {})


def measure_files(
    paths: Iterable[str | os.PathLike[str]],
    groups: Sequence[Group],
    settings: FeatureSettings,
    threads: int,
) -> list[Values]:
    """A row a file, in order; a folder stands for its CNF files. A bad file is a `refused` row."""
    files = [
        os.fspath(file)
        for path in paths
        for file in (find_formulas(Path(path)) if path != "-" and Path(path).is_dir() else [path])
    ]
    warm_up(groups, settings)
    work = partial(_measure_file, groups=groups, settings=settings)
    if threads == 1:
        return list(tracked(map(work, files), len(files), "Features"))
    with crew(threads) as pool:
        return list(tracked(pool.map(work, files), len(files), "Features"))


def _measure_file(path: str, groups: Sequence[Group], settings: FeatureSettings) -> Values:
    name = printable(path)
    try:
        formula, facts = _read(path)
        subject = Subject(formula, settings)
        del formula
        values = _measure(subject, groups, [lambda: {"gbd_hash": gbd_hash(subject.formula)}])
        return {"path": name, "status": "ok", **facts, **values}
    except DimacsError as error:
        message = printable(str(error))
    except OSError as error:
        message = f"{name}: {error.strerror}"
    except MemoryError as error:
        message = f"{name}: out of memory ({error})"
    return {"path": name, "status": "refused", "message": message}
