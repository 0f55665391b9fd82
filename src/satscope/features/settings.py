"""The settings that features depend on. `config.yaml` says how to choose each."""

from typing import Self

from pydantic import Field, model_validator

from satscope.settings import Section


class StructureSettings(Section):
    max_clause_length: int = Field(400, ge=2, le=2**31)
    fit_radius: int = Field(6, ge=2, le=255)
    max_radius: int = Field(15, ge=2, le=255)
    xmin_candidates: int = Field(10, ge=1, le=1000)

    @model_validator(mode="after")
    def _fit_lies_on_the_curve(self) -> Self:
        if self.fit_radius > self.max_radius:
            raise ValueError(f"fit_radius cannot exceed max_radius, which is {self.max_radius}")
        return self


class SatzillaSettings(Section):
    preprocess: bool = False


class FeatureSettings(Section):
    seed: int = Field(0, ge=0, lt=2**31)
    structure: StructureSettings = Field(default_factory=StructureSettings)
    satzilla: SatzillaSettings = Field(default_factory=SatzillaSettings)
    feature_effort: float = Field(1, ge=0.001, le=10_000)

    def budget(self, work: float) -> int:
        """A group's usual budget of work, scaled by `feature_effort`."""
        return max(1, int(work * self.feature_effort))
