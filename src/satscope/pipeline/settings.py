"""Every setting of the workflow. `config.yaml` repeats the defaults and says how to choose."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from satscope.features.groups import groups_of
from satscope.features.settings import FeatureSettings
from satscope.settings import Section
from satscope.studies.settings import ClassificationSettings


def _as_list(value: Any) -> Any:
    """Let a list be typed as `a,b` or as its only item."""
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return [value] if isinstance(value, int | float) else value


def _as_path(value: Any) -> Any:
    if value == "":
        raise ValueError("the path is empty")
    return str(value) if isinstance(value, int | float) else value


Listed = BeforeValidator(_as_list)
UserPath = Annotated[Path, BeforeValidator(_as_path), AfterValidator(Path.expanduser)]


class Limits(Section):
    """What reading a file, or any one computation on it, may use."""

    cpu_seconds: float = Field(3600, gt=0)
    memory_mb: int = Field(16000, ge=300)


class Settings(FeatureSettings):
    instances: UserPath | None = None
    results: UserPath = Path("results")
    store: UserPath | None = None
    feature_sets: Annotated[tuple[str, ...], Listed, Field(min_length=1)] = ("all",)
    recompute: bool = False
    limits: Limits = Field(default_factory=Limits)
    classification: ClassificationSettings = Field(default_factory=ClassificationSettings)

    @field_validator("feature_sets")
    @classmethod
    def _sets_exist(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        groups_of(names)
        return names

    @field_validator("results")
    @classmethod
    def _snakemake_can_name_it(cls, folder: Path) -> Path:
        if {"{", "}"} & set(str(folder)):
            raise ValueError("Snakemake takes braces in a path for wildcards; choose another name")
        return folder

    @property
    def store_folder(self) -> Path:
        return self.store or self.results / "store"
