"""The limits of one solver run."""

from pydantic import Field

from satscope.settings import Section


class RunLimits(Section):
    cpu_seconds: float = Field(60, gt=0, le=1e7)
    wall_seconds: float = Field(
        default_factory=lambda given: 3 * given["cpu_seconds"] + 5, gt=0, le=1e8
    )
    memory_mb: int = Field(8000, ge=1)
