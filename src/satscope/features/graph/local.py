"""Neighbourhoods in the three graphs: clustering, redundancy and independent sets."""

from satscope.features.graph.shared import CAP, cvig, literal_index, share
from satscope.features.group import Group
from satscope.features.subject import Subject, Values
from satscope.graphs.clause_graph import neighbourhoods
from satscope.graphs.clustering import (
    clustering_and_redundancy,
    overlap_and_redundancy,
    two_step_paths,
)
from satscope.graphs.degrees import assortativity, core_numbers, weight_spread
from satscope.graphs.independent import independent_clauses, independent_nodes

_PATHS, _CLAUSE_GRAPH_WORK = 1.2e7, 4e7


def vig_local(subject: Subject) -> Values:
    vig, settings = subject.graphs.vig, subject.settings
    clustering, redundancy = clustering_and_redundancy(vig, settings.budget(_PATHS), settings.seed)
    return {
        "vig_clustering": clustering.value,
        "vig_redundancy": redundancy.value,
        "vig_independent_set": share(independent_nodes(vig)),
        "vig_local_estimated": clustering.estimated,
    }


def vig_degrees(subject: Subject) -> Values:
    vig = subject.graphs.vig
    if not len(vig.items):
        return {}
    cores, (weight, variation) = core_numbers(vig), weight_spread(vig)
    return {
        "vig_assortativity": assortativity(vig),
        "vig_core_max": float(cores.max()),
        "vig_core_mean": float(cores.mean()),
        "vig_inner_core": share(cores == cores.max()),
        "vig_weight_mean": weight,
        "vig_weight_variation": variation,
    }


def cvig_local(subject: Subject) -> Values:
    scopes, settings = subject.graphs.scopes, subject.settings
    occurrences = scopes.transposed(subject.formula.variables)
    # Building the VIG walked the paths between variables, so they are always affordable.
    variable_overlap, clause_redundancy = overlap_and_redundancy(
        occurrences, scopes, two_step_paths(scopes), settings.seed
    )
    clause_overlap, variable_redundancy = overlap_and_redundancy(
        scopes, occurrences, settings.budget(_PATHS), settings.seed
    )
    return {
        "cvig_clustering": (variable_overlap + clause_overlap).value,
        "cvig_clustering_variables": variable_overlap.value,
        "cvig_redundancy": (variable_redundancy + clause_redundancy).value,
        "cvig_redundancy_variables": variable_redundancy.value,
        "cvig_independent_set": share(independent_nodes(cvig(subject))),
        "cvig_local_estimated": clause_overlap.estimated,
    }


def clause_local(subject: Subject) -> Values:
    index, settings = literal_index(subject), subject.settings
    if not len(index.clauses):
        return {"clause_local_estimated": False}
    around = neighbourhoods(index, settings.budget(_CLAUSE_GRAPH_WORK), settings.seed)
    return {
        "clause_graph_clustering": float(around.clustering.mean()),
        "clause_graph_independent_set": share(independent_clauses(index)),
        "clause_local_estimated": bool(around.estimated),
    }


GROUPS = (
    Group(
        "vig_local",
        version=1,
        compute=vig_local,
        features=("vig_clustering", "vig_redundancy", "vig_independent_set"),
        details={"vig_local_estimated": bool},
        steps=("vig",),
        settings=(CAP, "seed", "feature_effort"),
    ),
    Group(
        "vig_degrees",
        version=1,
        compute=vig_degrees,
        features=(
            *("vig_assortativity", "vig_core_max", "vig_core_mean", "vig_inner_core"),
            *("vig_weight_mean", "vig_weight_variation"),
        ),
        steps=("vig",),
        settings=(CAP,),
    ),
    Group(
        "cvig_local",
        version=1,
        compute=cvig_local,
        features=(
            *("cvig_clustering", "cvig_clustering_variables"),
            *("cvig_redundancy", "cvig_redundancy_variables", "cvig_independent_set"),
        ),
        details={"cvig_local_estimated": bool},
        steps=("vig", "cvig"),
        settings=(CAP, "seed", "feature_effort"),
    ),
    Group(
        "clause_local",
        version=1,
        compute=clause_local,
        features=("clause_graph_clustering", "clause_graph_independent_set"),
        details={"clause_local_estimated": bool},
        steps=("literal_index",),
        settings=("seed", "feature_effort"),
    ),
)
