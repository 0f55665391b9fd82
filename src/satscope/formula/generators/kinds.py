"""The table of generators. Validation, the command line and its help all derive from it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from pydantic import create_model

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.formula.generators.colouring import colouring
from satscope.formula.generators.factorization import factorization, has_factors
from satscope.formula.generators.hanoi import enough_steps, hanoi
from satscope.formula.generators.ksat import community_attachment, scale_free, uniform
from satscope.formula.generators.miter import miter
from satscope.formula.generators.parameters import about, switch
from satscope.formula.generators.pigeonhole import pigeonhole, pigeons_fit
from satscope.formula.generators.sliding import can_be_ordered, sliding_tile
from satscope.settings import Section, unknown

_COMMON = {
    "shuffle": (Annotated[bool, switch("Rename the variables and reorder the clauses.")], False),
    "seed": (Annotated[int, about("Seed of what is random.", 0, 2**63 - 1)], 0),
}


@dataclass(frozen=True)
class Kind:
    """`build` takes a `Dice`, then the parameters that its signature declares.

    `satisfiable` takes the same parameters by name, and gives None where they leave it open.
    """

    build: Callable[..., Formula]
    satisfiable: Callable[..., bool | None] = lambda **_: None

    @cached_property
    def parameters(self) -> type[Section]:
        _, *declared = inspect.signature(self.build).parameters.values()
        fields: dict[str, Any] = {p.name: (p.annotation, p.default) for p in declared} | _COMMON
        return create_model(self.build.__name__, __base__=Section, **fields)


KINDS = {
    "random": Kind(uniform),
    "community": Kind(community_attachment),
    "scale-free": Kind(scale_free),
    "pigeonhole": Kind(pigeonhole, pigeons_fit),
    "factorization": Kind(factorization, has_factors),
    "miter": Kind(miter, lambda fault, **_: fault > 0),
    "colouring": Kind(colouring, lambda planted, **_: planted or None),
    "hanoi": Kind(hanoi, enough_steps),
    "sliding-tile": Kind(sliding_tile, can_be_ordered),
}


def find_kind(name: str) -> Kind:
    if name not in KINDS:
        raise InputError(unknown("kind", str(name), KINDS))
    return KINDS[name]
