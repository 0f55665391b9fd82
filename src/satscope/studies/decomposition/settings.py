"""How the loop runs, and what the workflow's study varies."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from satscope.settings import Section
from satscope.values import AnyCase, Count, Distinct, Listed

Neighbourhood = Literal["hamming", "euclidean", "louvain"]
Radii = Annotated[tuple[Annotated[Count, Field(ge=1)], ...], Listed, Distinct]
_RADII = {"hamming": 1, "euclidean": 50}


class LoopSettings(Section):
    neighbourhood: Annotated[Neighbourhood, AnyCase] = "hamming"
    radius: Count | None = None
    density: float = Field(0, ge=0, le=1000)
    simplify: bool = False
    unit_propagation: bool = True
    dpll_limit: int = Field(12, ge=1, le=30)
    bees: int = Field(5, ge=1, le=1000)
    bee_rounds: int = Field(4, ge=1, le=100_000)
    max_clause_length: int = Field(400, ge=2, lt=2**31)

    @model_validator(mode="after")
    def _radius_has_a_meaning(self) -> Self:
        if self.neighbourhood == "louvain" and self.radius is not None:
            raise ValueError("Louvain communities have no radius; leave it out")
        if self.neighbourhood == "hamming" and self.radius == 0:
            raise ValueError("the Hamming radius counts shared clauses, and is at least 1")
        return self

    @property
    def used_radius(self) -> int | None:
        return _RADII.get(self.neighbourhood) if self.radius is None else self.radius


class DecompositionSettings(LoopSettings):
    euclidean_radii: Radii = (10, 50, 250, 1000)
    hamming_radii: Radii = (1, 2, 3, 5)
    greedy_sweeps: int = Field(10, ge=1, le=100_000)
    conflicts: Annotated[Count, Field(ge=1)] = 10_000

    def loop(self, **changes: Any) -> LoopSettings:
        return LoopSettings.parse(self.model_dump(include=set(LoopSettings.model_fields)) | changes)
