"""A formula at large: its components, diameter, dimensions and power laws."""

import numpy as np

from satscope.features.dimension import fit_curve
from satscope.features.graph.shared import CAP, share, vig_components
from satscope.features.group import Group
from satscope.features.powerlaw import fit_power_law
from satscope.features.structure import occurrences
from satscope.features.subject import Subject, Values
from satscope.graphs.covering import cover_component
from satscope.graphs.distances import diameter

_EDGES_FOLLOWED = 3e7
_FITS = ("dim_{}", "dim_{}_r2", "decay_{}", "decay_{}_r2", "dim_{}_long")


def connectivity(subject: Subject) -> Values:
    vig, parts = subject.graphs.vig, vig_components(subject)
    found = diameter(vig, parts, subject.settings.budget(_EDGES_FOLLOWED))
    return {
        "vig_diameter": float(found.length) if len(vig) else None,
        "vig_components": float(np.count_nonzero(parts.sizes > 1)),
        "vig_component_largest": int(parts.sizes.max()) / len(vig) if len(vig) else None,
        "vig_isolated": share(vig.sizes == 0),
        "connectivity_estimated": not found.exact,
    }


def main_dimensions(subject: Subject) -> Values:
    parts, radii = vig_components(subject), subject.settings.structure
    if not len(parts):
        return {}
    largest = int(parts.sizes.argmax())
    variables = parts.items[parts.starts[largest] : parts.starts[largest + 1]]
    curves = cover_component(subject.graphs, variables, radii.max_radius)
    values: Values = {}
    for graph, curve in zip(("vig", "cvig"), curves, strict=True):
        near = fit_curve(curve.circles[: radii.fit_radius])
        skipped = max(len(curve.circles) - 1, 0) // 2
        far = fit_curve(curve.circles[skipped:], first_radius=skipped + 1)
        fits = near.dimension, near.dimension_r2, near.decay, near.decay_r2, far.dimension
        values.update(zip(_fit_names(graph), fits, strict=True))
    return values


def power_laws(subject: Subject) -> Values:
    formula, candidates = subject.formula, subject.settings.structure.xmin_candidates
    values: Values = {}
    for name, counts in (("occurrence", occurrences(formula)), ("clause_length", formula.lengths)):
        values[f"{name}_distinct"] = float(np.count_nonzero(np.bincount(counts)))
        if fit := fit_power_law(counts, candidates):
            values |= {f"{name}_xmin": float(fit.xmin), f"{name}_ks": fit.distance}
            if name == "clause_length":  # the other exponent is `alpha`
                values["clause_length_alpha"] = fit.alpha
    return values


def _fit_names(graph: str) -> tuple[str, ...]:
    return tuple(name.format(f"{graph}_main") for name in _FITS)


GROUPS = (
    Group(
        "connectivity",
        version=1,
        compute=connectivity,
        features=("vig_diameter", "vig_components", "vig_component_largest", "vig_isolated"),
        details={"connectivity_estimated": bool},
        steps=("vig", "connect"),
        settings=(CAP, "feature_effort"),
    ),
    Group(
        "main_dimensions",
        version=1,
        compute=main_dimensions,
        features=(*_fit_names("vig"), *_fit_names("cvig")),
        steps=("vig", "connect"),
        settings=(CAP, "structure.fit_radius", "structure.max_radius"),
    ),
    Group(
        "power_laws",
        version=1,
        compute=power_laws,
        features=(
            *("occurrence_distinct", "occurrence_xmin", "occurrence_ks"),
            *("clause_length_distinct", "clause_length_xmin", "clause_length_ks"),
            "clause_length_alpha",
        ),
        settings=("structure.xmin_candidates",),
    ),
)
