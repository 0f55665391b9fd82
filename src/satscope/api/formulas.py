"""Features, pictures, evolution and solver runs of formulas."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from satscope.atomic import replacing
from satscope.features import extract, structure
from satscope.features.groups import columns_of, groups_of
from satscope.features.settings import FeatureSettings
from satscope.features.subject import Subject, Values
from satscope.formula.cnf import Formula
from satscope.formula.dimacs import FilePath, as_formula
from satscope.formula.files import printable
from satscope.formula.writer import gbd_hash
from satscope.threads import with_crew

if TYPE_CHECKING:
    import pandas as pd

    from satscope.solvers.runs import Run


def extract_features(
    source: Formula | FilePath,
    feature_set: str = "structure",
    *,
    details: bool = False,
    threads: int = 1,
    **settings: Any,
) -> Values:
    """The features of one formula or file, by name; an undefined value is None.

    `details` adds the fits and the CPU costs. `settings` are those of `config.yaml`:

    >>> extract_features("a.cnf", seed=1, structure={"fit_radius": 8})["dim_vig"]
    """
    groups, checked = groups_of([feature_set]), FeatureSettings.parse(settings)
    formula = as_formula(source)
    if details:
        extract.warm_up(groups, checked)
    values = with_crew(threads, lambda: extract.measure(formula, groups, checked))
    return {name: values[name] for name in columns_of(groups, details)}


def feature_table(
    paths: FilePath | Iterable[FilePath],
    feature_set: str = "structure",
    *,
    details: bool = False,
    threads: int = 1,
    **settings: Any,
) -> pd.DataFrame:
    """A row a file, as `satscope features` prints it. Folders are searched; no bad file raises."""
    import pandas as pd

    from satscope.tables.parquet import typed

    groups = groups_of([feature_set])
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    rows = extract.measure_files(listed, groups, FeatureSettings.parse(settings), threads)
    return typed(pd.DataFrame(rows), extract.file_columns(groups, details))


def cover_curves(source: Formula | FilePath, **settings: Any) -> dict[str, list[int]]:
    """N(1), N(2), ... under the keys `vig` and `cvig`."""
    checked = FeatureSettings.parse(settings)
    return structure.curves(Subject(as_formula(source), checked))


def inspect_formula(
    source: Formula | FilePath,
    page: FilePath,
    feature_set: str = "all",
    *,
    title: str | None = None,
    **settings: Any,
) -> None:
    """Write an HTML `page` with the formula's communities, occurrences, N(r) and features."""
    from satscope.report.portrait import write_portrait
    from satscope.studies.portrait import portray

    groups = groups_of(["structure", *feature_set.split(",")])
    checked, formula = FeatureSettings.parse(settings), as_formula(source)
    name = title or ("A formula" if isinstance(source, Formula) else Path(source).name)
    size = f"{formula.variables:,} variables and {formula.clauses:,} clauses"
    lead = "; ".join([size, f"GBD hash {gbd_hash(formula)}", *formula.notes]) + "."
    write_portrait(printable(name), lead, portray(formula, groups, checked).tables(), Path(page))


def write_graphml(
    source: Formula | FilePath, path: FilePath, graph: str = "vig", **settings: Any
) -> None:
    """Save the `vig`, `cvig` or `cig`. In the first two, a variable has its `community`."""
    import networkx as nx

    from satscope.graphs.export import to_networkx

    subject = Subject(as_formula(source), FeatureSettings.parse(settings))
    exported = to_networkx(subject.formula, graph, subject.settings.structure.max_clause_length)
    if graph.lower() != "cig":
        communities = dict(enumerate(subject.communities[0].tolist(), 1))
        nx.set_node_attributes(exported, communities, "community")
    with replacing(Path(path)) as scratch:
        nx.write_graphml(exported, scratch)


def evolution_table(source: Formula | FilePath, **settings: Any) -> pd.DataFrame:
    """One formula's rows of the `evolution` table.

    >>> evolution_table("a.cnf", evolution={"checkpoints": [0, 1000], "clauses": "all"})
    """
    import pandas as pd

    from satscope.pipeline.settings import Settings
    from satscope.studies.evolution import measure_checkpoint
    from satscope.tables.parquet import typed
    from satscope.tables.schema import SCHEMAS

    checked, formula = Settings.parse(settings), as_formula(source)
    alive_only = checked.evolution.clauses == "alive"
    rows = [
        {"checkpoint": conflicts, "added": added, **values}
        for conflicts in checked.evolution.checkpoints
        for added, values in measure_checkpoint(formula, conflicts, alive_only, checked).items()
    ]
    return typed(pd.DataFrame(rows), SCHEMAS["evolution"]).drop(columns="instance")


def run_solver(
    source: Formula | FilePath, solver: str = "kissat", *, seed: int = 0, **limits: float
) -> Run:
    """One checked run of a built-in solver, or of a command line that holds `{cnf}`.

    >>> run_solver("a.cnf", "cadical {cnf}", cpu_seconds=10, memory_mb=2000).status
    """
    from satscope.solvers import runs
    from satscope.solvers.settings import RunLimits

    chosen = runs.External.parse(solver) if "{cnf}" in solver else runs.find_builtin(solver)
    return runs.run_solver(as_formula(source), chosen, RunLimits.parse(limits), seed)
