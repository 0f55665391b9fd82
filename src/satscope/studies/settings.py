"""The settings of the studies that have no folder. `config.yaml` says how to choose each."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from satscope.features.groups import groups_of
from satscope.settings import Section
from satscope.values import AnyCase, Count, Distinct, Keywords, Listed, UserPath


def _sets_exist(names: tuple[str, ...]) -> tuple[str, ...]:
    groups_of(names)
    return names


SetNames = Annotated[Keywords, Field(min_length=1), AfterValidator(_sets_exist)]


class EvolutionSettings(Section):
    checkpoints: Annotated[tuple[Count, ...], Listed, Distinct] = (0, 100, 1000, 10_000, 100_000)
    clauses: Annotated[Literal["alive", "all"], AnyCase] = "alive"


class ClassificationSettings(Section):
    """Sizes are counted in distinct formulas."""

    min_family_size: int = Field(2, ge=2, le=1_000_000)
    leave_one_out_limit: int = Field(1000, ge=0, le=1_000_000)
    folds: int = Field(5, ge=2, le=100)
    forest_trees: int = Field(200, ge=50, le=10_000)


class PortfolioSettings(Section):
    """`neighbours` of None weighs every training formula. Sizes count distinct formulas."""

    exponent: float = Field(2, ge=0, le=100)
    neighbours: int | None = Field(None, ge=1, le=1_000_000)
    penalty: float = Field(1, ge=1, le=1000)
    leave_one_out_limit: int = Field(2000, ge=0, le=1_000_000)
    folds: int = Field(10, ge=2, le=100)
    resamples: int = Field(2000, ge=200, le=100_000)


class PaperSettings(Section):
    track: str | None = None
    size: int | None = Field(None, ge=1)
    scenario: UserPath | None = None
    prefix: Annotated[str, BeforeValidator(lambda value: value or "")] = ""
    left_out: Annotated[tuple[str, ...], Listed] = ()
    evolution: bool = False

    @model_validator(mode="after")
    def _has_a_track(self) -> Self:
        if self.scenario and not self.track:
            raise ValueError("scenario belongs to a track; give a preset, or set paper.track")
        return self
