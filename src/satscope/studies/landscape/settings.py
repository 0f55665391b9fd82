"""The settings of a survey. `config.yaml` says how to choose each."""

from pydantic import Field

from satscope.settings import Section


class SurveySettings(Section):
    enumeration_limit: int = Field(20_000, ge=0, le=10_000_000)
    flood_limit: int = Field(20_000, ge=0, le=10_000_000)
    tolerance: float = Field(0.005, gt=0, le=1)
    effort: float = Field(1, ge=1e-4, le=10_000)
