"""The steps and small summaries that several groups of the set use."""

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Graph, Rows
from satscope.features.subject import Subject
from satscope.formula.simplify import Index, restricted
from satscope.graphs.bipartite import whole_cvig
from satscope.graphs.distances import components

CAP = "structure.max_clause_length"


def vig_components(subject: Subject) -> Rows:
    """Needs the steps `vig` and `connect`."""
    return subject.step("connect", lambda: components(subject.graphs.vig))


def cvig(subject: Subject) -> Graph:
    """Needs the steps `vig` and `cvig`."""
    return subject.step("cvig", lambda: whole_cvig(subject.graphs))


def literal_index(subject: Subject) -> Index:
    """The formula without repeated literals and tautologies. Needs the step `literal_index`."""
    return subject.step("literal_index", lambda: Index.of(restricted(subject.formula)))


def share(mask: NDArray[np.bool_]) -> float | None:
    return int(np.count_nonzero(mask)) / len(mask) if len(mask) else None
