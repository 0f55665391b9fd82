"""SATzilla's 50 base features: sizes, balance, Horn clauses and the degrees of three graphs."""

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Rows
from satscope.features.group import Group
from satscope.features.subject import SolvedError, Subject, Values
from satscope.features.summary import SPREAD, names, summarise
from satscope.graphs.clause_graph import neighbourhoods
from satscope.graphs.unions import row_sums, union_sizes

_USUAL = (*SPREAD, "entropy")
_BY_DEVIATION = ("mean", "stdev", "min", "max", "entropy")
_BUDGET = 4e8
_SETTINGS = ("satzilla.preprocess", "seed", "feature_effort")


def counts(subject: Subject) -> Values:
    original = subject.formula
    given: Values = {
        "nvarsOrig": float(original.variables),
        "nclausesOrig": float(original.clauses),
    }
    try:
        index = subject.reduced.index
    except SolvedError:
        return given | {"nvars": 0.0, "nclauses": 0.0, "counts_status": "solved"}
    clauses, n, m = index.clauses, index.variables, len(index.clauses)
    lengths, by_literal = clauses.sizes, index.occurrences.sizes
    positive = row_sums(clauses, np.tile([1, 0], n))
    horn = positive <= 1
    clauses_of = Rows(index.occurrences.starts[::2].copy(), index.occurrences.items)
    variables_of = Rows(clauses.starts, clauses.items >> np.uint32(1))
    budget, seed = subject.settings.budget(_BUDGET), subject.settings.seed
    reach, estimated = union_sizes(clauses_of, variables_of, n, budget, seed)
    return {
        **given,
        "nvars": float(n),
        "nclauses": float(m),
        "reducedVars": (original.variables - n) / n,
        "reducedClauses": (original.clauses - m) / m,
        "vars-clauses-ratio": n / m,
        **summarise("POSNEG-RATIO-CLAUSE", _USUAL, _imbalance(positive, lengths)),
        **summarise("VCG-CLAUSE", _USUAL, lengths, n),
        "UNARY": float(np.mean(lengths <= 1)),
        "BINARY+": float(np.mean(lengths <= 2)),
        "TRINARY+": float(np.mean(lengths <= 3)),
        **summarise("VCG-VAR", _USUAL, clauses_of.sizes, m),
        **summarise(
            "POSNEG-RATIO-VAR", _BY_DEVIATION, _imbalance(by_literal[::2], clauses_of.sizes)
        ),
        **summarise("HORNY-VAR", _USUAL, row_sums(clauses_of, horn.view(np.uint8)), m),
        "horn-clauses-fraction": float(horn.mean()),
        **summarise("VG", SPREAD, np.clip(reach, 1, n) - 1, m),
        "counts_estimated": estimated,
    }


def clause_graph(subject: Subject) -> Values:
    index, settings = subject.reduced.index, subject.settings
    near = neighbourhoods(index, settings.budget(_BUDGET), settings.seed)
    degrees = near.degrees.astype(np.float64)
    # SATzilla counts a clause among its own neighbours, which adds an edge to each of them.
    edges = near.clustering * degrees * (degrees - 1) / 2
    edges = (edges if near.estimated else np.rint(edges)) + degrees
    density = 2 * edges / np.maximum(1, degrees * (degrees + 1))
    return {
        **summarise("CG", _USUAL, near.all_degrees, len(index.clauses)),
        **summarise("cluster-coeff", _USUAL, density),
        "clause_graph_estimated": near.estimated,
    }


def _imbalance(positive: NDArray[np.integer], total: NDArray[np.integer]) -> NDArray[np.float64]:
    return 2 * np.abs(0.5 - positive / total)


GROUPS = (
    Group(
        "counts",
        version=1,
        compute=counts,
        features=(
            *("nvarsOrig", "nclausesOrig", "nvars", "nclauses", "reducedVars", "reducedClauses"),
            "vars-clauses-ratio",
            *names("POSNEG-RATIO-CLAUSE", _USUAL),
            *names("VCG-CLAUSE", _USUAL),
            *("UNARY", "BINARY+", "TRINARY+"),
            *names("VCG-VAR", _USUAL),
            *names("POSNEG-RATIO-VAR", _BY_DEVIATION),
            *names("HORNY-VAR", _USUAL),
            "horn-clauses-fraction",
            *names("VG", SPREAD),
        ),
        details={"counts_estimated": bool},
        steps=("reduce",),
        settings=_SETTINGS,
    ),
    Group(
        "clause_graph",
        version=1,
        compute=clause_graph,
        features=(*names("CG", _USUAL), *names("cluster-coeff", _USUAL)),
        details={"clause_graph_estimated": bool},
        steps=("reduce",),
        settings=_SETTINGS,
    ),
)
