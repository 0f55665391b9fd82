"""The settings of the studies. `config.yaml` says how to choose each."""

from pydantic import Field

from satscope.settings import Section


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
