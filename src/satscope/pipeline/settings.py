"""The pipeline's settings, joined to the studies'. `config.yaml` says how to choose each."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    Field,
    field_validator,
    model_validator,
)

from satscope.errors import InputError
from satscope.features.settings import FeatureSettings
from satscope.pipeline.download.settings import DownloadSettings
from satscope.settings import Section
from satscope.solvers.builtin import BUILTIN
from satscope.solvers.runs import External, Solver, find_builtin
from satscope.solvers.settings import RunLimits
from satscope.studies.decomposition.settings import DecompositionSettings
from satscope.studies.landscape.settings import LandscapeSettings, SurveySettings
from satscope.studies.rules.settings import RulesSettings
from satscope.studies.selection.settings import SelectionSettings
from satscope.studies.settings import (
    ClassificationSettings,
    EvolutionSettings,
    PaperSettings,
    PortfolioSettings,
    SetNames,
)
from satscope.studies.tuning.settings import TuningSettings
from satscope.values import Count, Distinct, Listed, OrEmpty, UserPath


class Limits(Section):
    """What reading a file, or any one computation on it, may use."""

    cpu_seconds: float = Field(3600, gt=0)
    memory_mb: int = Field(16000, ge=300)


class ClusterSettings(Section):
    job_minutes: float = Field(30, gt=0)
    max_minutes: int = Field(1440, ge=1)


class RuntimeSettings(Section):
    solvers: Annotated[tuple[str, ...], Listed] = tuple(BUILTIN)
    external: Annotated[dict[str, str], OrEmpty] = Field({})
    cpu_seconds: float | None = Field(None, gt=0, le=1e7)
    wall_seconds: float | None = Field(None, gt=0, le=1e8)
    memory_mb: int = Field(8000, ge=1)
    seeds: Annotated[tuple[Count, ...], Listed, Distinct] = (0,)
    repetitions: int = Field(1, ge=1, le=1000)
    proof_checker: str | None = None
    published: UserPath | None = None
    cutoff: float | None = Field(None, gt=0)

    @field_validator("solvers")
    @classmethod
    def _solvers_exist(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            find_builtin(name)
        return tuple(dict.fromkeys(name.lower() for name in names))

    @model_validator(mode="after")
    def _each_setting_has_an_effect(self) -> Self:
        if self.cutoff and not self.published:
            raise ValueError(
                "cutoff belongs to published runtimes; runs are limited by cpu_seconds"
            )
        if self.published and self.external:
            raise ValueError(
                "with published runtimes no solver runs, so drop external or published"
            )
        if self.proof_checker and not any("{proof}" in line for line in self.external.values()):
            raise ValueError("proof_checker needs an external solver with {proof} in its command")
        return self

    @property
    def runs(self) -> int:
        """The number of runs an instance."""
        return len({*self.solvers, *self.external}) * len(self.seeds) * self.repetitions

    def all_solvers(self) -> dict[str, Solver]:
        """An external solver takes the place of a built-in one of the same name."""
        solvers: dict[str, Solver] = {name: find_builtin(name) for name in self.solvers}
        for name, line in self.external.items():
            try:
                solvers[name] = External.parse(line, self.proof_checker)
            except InputError as error:
                raise InputError(f"runtimes.external.{name}: {error}") from None
        return solvers


class Settings(FeatureSettings):
    instances: UserPath | None = None
    download: DownloadSettings = Field(default_factory=DownloadSettings)
    results: UserPath = Path("results")
    store: UserPath | None = None
    feature_sets: SetNames = ("all",)
    extra_features: Annotated[tuple[UserPath, ...], Listed] = ()
    recompute: bool = False
    limits: Limits = Field(default_factory=Limits)
    cluster: ClusterSettings = Field(default_factory=ClusterSettings)
    evolution: EvolutionSettings = Field(default_factory=EvolutionSettings)
    runtimes: RuntimeSettings = Field(default_factory=RuntimeSettings)
    classification: ClassificationSettings = Field(default_factory=ClassificationSettings)
    portfolio: PortfolioSettings = Field(default_factory=PortfolioSettings)
    selection: SelectionSettings = Field(default_factory=SelectionSettings)
    survey: SurveySettings = Field(default_factory=SurveySettings)
    landscape: LandscapeSettings = Field(default_factory=LandscapeSettings)
    tuning: TuningSettings = Field(default_factory=TuningSettings)
    decomposition: DecompositionSettings = Field(default_factory=DecompositionSettings)
    rules: RulesSettings = Field(default_factory=RulesSettings)
    paper: PaperSettings = Field(default_factory=PaperSettings)

    @field_validator("results")
    @classmethod
    def _snakemake_can_name_it(cls, folder: Path) -> Path:
        if {"{", "}"} & set(str(folder)):
            raise ValueError("Snakemake takes braces in a path for wildcards; choose another name")
        return folder

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.instances and self.download.wanted:
            raise ValueError("set either instances or a download's query or list, not both")
        return self

    @property
    def has_instances(self) -> bool:
        """Whether the user gives any, by path or by download."""
        return self.instances is not None or self.download.wanted

    @property
    def store_folder(self) -> Path:
        return self.store or self.results / "store"

    @property
    def run_limits(self) -> RunLimits:
        section = self.runtimes
        given = section.model_dump(include=set(RunLimits.model_fields), exclude_none=True)
        return RunLimits.parse(({} if self.has_instances else {"cpu_seconds": 2}) | given)
