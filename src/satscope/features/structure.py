"""The five features of "The Fractal Dimension of SAT Formulas", and the N(r) curves."""

import numpy as np
from numpy.typing import NDArray

from satscope.features.dimension import fit_curve
from satscope.features.powerlaw import fit_power_law
from satscope.features.subject import Subject, Values
from satscope.formula.cnf import Formula
from satscope.graphs.covering import cover_cvig, cover_vig
from satscope.graphs.louvain import find_communities
from satscope.kernel import kernel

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
    community, q = find_communities(graphs, subject.settings.seed)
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
