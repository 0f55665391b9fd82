"""The settings of a survey and of the experiments. `config.yaml` says how to choose each."""

from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator

from satscope.settings import Section, unknown
from satscope.values import Distinct, Listed


class SurveySettings(Section):
    enumeration_limit: int = Field(20_000, ge=0, le=10_000_000)
    flood_limit: int = Field(20_000, ge=0, le=10_000_000)
    tolerance: float = Field(0.005, gt=0, le=1)
    effort: float = Field(1, ge=1e-4, le=10_000)


class Grid(Section):
    """Random 3-SAT at every size and ratio, from so many seeds."""

    variables: Annotated[tuple[Annotated[int, Field(ge=3, le=10_000)], ...], Listed, Distinct]
    ratios: Annotated[tuple[Annotated[float, Field(ge=0.5, le=10)], ...], Listed, Distinct]
    formulas: int = Field(ge=1, le=100_000)


_GRIDS = {
    "bias": Grid(variables=(20, 50), ratios=(3.8, 4.0, 4.2), formulas=8),
    "paths": Grid(variables=(64,), ratios=(3.0, 3.4, 3.8, 4.2), formulas=6),
    "sizes": Grid(variables=(32, 48), ratios=(3.6, 4.0), formulas=6),
    "ward": Grid(variables=(64,), ratios=(1.0, 4.0, 4.25), formulas=4),
    "complexity": Grid(
        variables=(24, 32, 48, 64), ratios=(2.6, 3.0, 3.3, 3.6, 3.9, 4.2), formulas=10
    ),
    "overlaps": Grid(variables=(32, 64), ratios=(4.0,), formulas=12),
    "frozen": Grid(variables=(32, 64, 128), ratios=(4.2, 4.25), formulas=12),
}


class LandscapeSettings(Section):
    experiments: Annotated[tuple[str, ...], Listed, Field(min_length=1)] = tuple(_GRIDS)
    bias: Grid = _GRIDS["bias"]
    paths: Grid = _GRIDS["paths"]
    sizes: Grid = _GRIDS["sizes"]
    ward: Grid = _GRIDS["ward"]
    complexity: Grid = _GRIDS["complexity"]
    overlaps: Grid = _GRIDS["overlaps"]
    frozen: Grid = _GRIDS["frozen"]
    frozen_sweeps: int = Field(16_384, ge=1, le=10**9)
    jobs: int = Field(4, ge=1, le=1000)

    @field_validator("experiments")
    @classmethod
    def _experiments_exist(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            if name.lower() not in _GRIDS:
                raise ValueError(unknown("experiment", name, _GRIDS))
        return tuple(dict.fromkeys(name.lower() for name in names))

    @field_validator(*_GRIDS, mode="before")
    @classmethod
    def _keeps_other_defaults(cls, given: Any, info: ValidationInfo) -> Any:
        if given is None or isinstance(given, dict):
            return _GRIDS[str(info.field_name)].model_dump() | (given or {})
        return given
