"""The five features of "The Fractal Dimension of SAT Formulas", and the N(r) curves."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from satscope.features.dimension import fit_curve
from satscope.features.group import Group
from satscope.features.powerlaw import fit_power_law
from satscope.features.subject import Subject, Values
from satscope.formula.cnf import Formula
from satscope.graphs.covering import cover_cvig, cover_vig
from satscope.kernel import kernel

CURVES_VERSION = 1  # raise it whenever `curves` changes its values
COVERS = {"vig": cover_vig, "cvig": cover_cvig}


def alpha(subject: Subject) -> Values:
    fit = fit_power_law(occurrences(subject.formula), subject.settings.structure.xmin_candidates)
    if fit is None:
        return {}
    return {
        "alpha": fit.alpha,
        "alpha_xmin": fit.xmin,
        "alpha_ks": fit.distance,
        "alpha_fit": "poor" if fit.is_poor else "good",
    }


def modularity(subject: Subject) -> Values:
    graphs = subject.graphs
    community, q = subject.communities
    return {
        "modularity": q,
        "communities": int(np.count_nonzero(np.bincount(community, graphs.vig.sizes))),
        "long_clauses": graphs.long_clauses,
    }


def dimension(graph: str, subject: Subject) -> Values:
    curve = COVERS[graph](subject.graphs, subject.settings.structure.fit_radius)
    fit = fit_curve(curve.circles)
    return {
        f"dim_{graph}": fit.dimension,
        f"dim_{graph}_r2": fit.dimension_r2,
        f"decay_{graph}": fit.decay,
        f"decay_{graph}_r2": fit.decay_r2,
        f"dim_{graph}_points": fit.points,
        f"self_similarity_{graph}": fit.verdict(curve.collapsed),
    }


def clause_variable_ratio(subject: Subject) -> Values:
    variables, clauses = subject.formula.variables, subject.formula.clauses
    return {"clause_variable_ratio": clauses / variables if variables else None}


def curves(subject: Subject) -> dict[str, list[int]]:
    """N(1), N(2), ... of each graph, up to `max_radius`."""
    radius = subject.settings.structure.max_radius
    return {graph: cover(subject.graphs, radius).circles for graph, cover in COVERS.items()}


def occurrences(formula: Formula) -> NDArray[np.uint32]:
    """How often each variable is written, from variable 1 on."""
    counts = np.zeros(formula.variables + 1, np.uint32)
    _count(formula.literals, counts)
    return counts[1:]


@kernel
def _count(literals: NDArray[np.int32], counts: NDArray[np.uint32]) -> None:
    for literal in literals:
        counts[np.uint32(abs(literal))] += 1


def _dimension_group(graph: str) -> Group:
    name, decay = f"dim_{graph}", f"decay_{graph}"
    return Group(
        name,
        version=1,
        compute=partial(dimension, graph),
        features=(name,),
        details={
            **dict.fromkeys((f"{name}_r2", decay, f"{decay}_r2"), float),
            f"{name}_points": int,
            f"self_similarity_{graph}": str,
        },
        steps=("vig",),
        settings=("structure.max_clause_length", "structure.fit_radius"),
        graphs_suffice=True,
    )


GROUPS = (
    Group(
        "alpha",
        version=1,
        compute=alpha,
        features=("alpha",),
        details={"alpha_xmin": int, "alpha_ks": float, "alpha_fit": str},
        settings=("structure.xmin_candidates",),
    ),
    Group(
        "modularity",
        version=2,
        compute=modularity,
        features=("modularity",),
        details={"communities": int, "long_clauses": int},
        steps=("vig", "louvain"),
        settings=("structure.max_clause_length", "seed"),
        graphs_suffice=True,
    ),
    _dimension_group("vig"),
    _dimension_group("cvig"),
    Group(
        "clause_variable_ratio",
        version=1,
        compute=clause_variable_ratio,
        features=("clause_variable_ratio",),
    ),
)
