"""The encodings of "at most k of these literals", and so of "at least n − k rows fit"."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pysat.card import CardEnc, EncType, ITotalizer

Clauses = list[list[int]]


@dataclass(frozen=True)
class Cardinality:
    """`encode(literals, k, top)` gives the clauses and the new top variable, for 0 < k < n.
    `size(n, k)` is roughly how many clauses that will be."""

    encode: Callable[[list[int], int, int], tuple[Clauses, int]]
    size: Callable[[int, int], float]


def _totalizer(literals: list[int], bound: int, top: int) -> tuple[Clauses, int]:
    """Unlike `CardEnc`'s, this one counts no further than the bound."""
    with ITotalizer(literals, bound, top) as counter:
        return [*counter.cnf.clauses, [-counter.rhs[bound]]], counter.top_id


def _card_enc(kind: int, literals: list[int], bound: int, top: int) -> tuple[Clauses, int]:
    encoded = CardEnc.atmost(literals, bound, top, encoding=kind)
    return encoded.clauses, max(top, encoded.nv)


def _sorter_size(count: int, _: int) -> float:
    depth = math.ceil(math.log2(count))
    return float(0.75 * 2**depth * depth**2)


CARDINALITIES = {
    "totalizer": Cardinality(_totalizer, lambda n, k: n * (k + 4)),
    "sequential": Cardinality(partial(_card_enc, EncType.seqcounter), lambda n, k: 2 * k * (n - k)),
    "sorting": Cardinality(partial(_card_enc, EncType.sortnetwrk), _sorter_size),
}
