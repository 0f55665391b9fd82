"""Structure features, solver runtimes and machine-learning evaluations of SAT instances.

Each name is imported at its first use, so that `import satscope` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from satscope.api.decomposition import decompose as decompose
    from satscope.api.formulas import cover_curves as cover_curves
    from satscope.api.formulas import evolution_table as evolution_table
    from satscope.api.formulas import extract_features as extract_features
    from satscope.api.formulas import feature_table as feature_table
    from satscope.api.formulas import inspect_formula as inspect_formula
    from satscope.api.formulas import run_solver as run_solver
    from satscope.api.formulas import write_graphml as write_graphml
    from satscope.api.rules import learn_dnf as learn_dnf
    from satscope.api.rules import learn_suffix as learn_suffix
    from satscope.api.sampling import survey_clusters as survey_clusters
    from satscope.api.selection import evaluate_scenario as evaluate_scenario
    from satscope.api.selection import export_scenario as export_scenario
    from satscope.api.solving import solve as solve
    from satscope.api.solving import train_selector as train_selector
    from satscope.api.tuning import tune as tune
    from satscope.errors import DimacsError as DimacsError
    from satscope.errors import InputError as InputError
    from satscope.formula.cnf import Formula as Formula
    from satscope.formula.dimacs import read_dimacs as read_dimacs
    from satscope.formula.generators import generate as generate
    from satscope.formula.writer import gbd_hash as gbd_hash
    from satscope.formula.writer import write_dimacs as write_dimacs
    from satscope.graphs.export import to_networkx as to_networkx
    from satscope.pipeline.download.sheet import download as download
    from satscope.pipeline.launch import run_workflow as run_workflow
    from satscope.studies.classification import classify_families as classify_families
    from satscope.studies.portfolio import evaluate_portfolio as evaluate_portfolio
    from satscope.studies.rules.classifier import DnfClassifier as DnfClassifier
    from satscope.tables.published import read_published as read_published

__version__ = "0.1.0"

_EXPORTS = {
    "api.formulas": (
        "cover_curves",
        "evolution_table",
        "extract_features",
        "feature_table",
        "inspect_formula",
        "write_graphml",
        "run_solver",
    ),
    "api.decomposition": ("decompose",),
    "api.rules": ("learn_dnf", "learn_suffix"),
    "api.tuning": ("tune",),
    "studies.rules.classifier": ("DnfClassifier",),
    "errors": ("DimacsError", "InputError"),
    "formula.cnf": ("Formula",),
    "formula.dimacs": ("read_dimacs",),
    "formula.generators": ("generate",),
    "formula.writer": ("gbd_hash", "write_dimacs"),
    "graphs.export": ("to_networkx",),
    "pipeline.download.sheet": ("download",),
    "pipeline.launch": ("run_workflow",),
    "api.selection": ("evaluate_scenario", "export_scenario"),
    "api.sampling": ("survey_clusters",),
    "api.solving": ("solve", "train_selector"),
    "studies.classification": ("classify_families",),
    "studies.portfolio": ("evaluate_portfolio",),
    "tables.published": ("read_published",),
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'satscope' has no attribute '{name}'")
    return getattr(import_module(f"satscope.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
