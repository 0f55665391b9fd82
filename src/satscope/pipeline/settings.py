"""Every setting of the workflow. `config.yaml` repeats the defaults and says how to choose."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from satscope.errors import InputError
from satscope.features.groups import groups_of
from satscope.features.settings import FeatureSettings
from satscope.settings import Section, unknown
from satscope.solvers.builtin import BUILTIN
from satscope.solvers.runs import External, Solver, find_builtin
from satscope.solvers.settings import RunLimits
from satscope.studies.decomposition.settings import DecompositionSettings
from satscope.studies.landscape.settings import SurveySettings
from satscope.studies.rules.settings import RulesSettings
from satscope.studies.settings import ClassificationSettings, PortfolioSettings
from satscope.studies.tuning.settings import TuningSettings
from satscope.values import Count, Distinct, Listed, UserPath


class Limits(Section):
    """What reading a file, or any one computation on it, may use."""

    cpu_seconds: float = Field(3600, gt=0)
    memory_mb: int = Field(16000, ge=300)


class ClusterSettings(Section):
    job_minutes: float = Field(30, gt=0)
    max_minutes: int = Field(1440, ge=1)


class EvolutionSettings(Section):
    checkpoints: Annotated[tuple[Count, ...], Listed, Distinct] = (0, 100, 1000, 10_000, 100_000)
    clauses: Literal["alive", "all"] = "alive"


class RuntimeSettings(Section):
    solvers: Annotated[tuple[str, ...], Listed] = tuple(BUILTIN)
    external: Annotated[dict[str, str], BeforeValidator(lambda value: value or {})] = Field({})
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


class SelectionSettings(Section):
    """No `selectors` means all. `Plan` checks their names, since that loads scikit-learn."""

    scenario: UserPath | None = None
    selectors: Annotated[tuple[str, ...], Listed] = ()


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


class DownloadSettings(Section):
    query: Annotated[str, Field(pattern=r"\S")] | None = None
    list: UserPath | None = None
    folder: UserPath = Path("downloads")
    server: str = "https://benchmark-database.de"
    database: str = Field("meta", min_length=1)
    connections: int = Field(2, ge=1, le=8)
    retries: int = Field(4, ge=0, le=20)
    timeout_seconds: float = Field(60, gt=0, le=3600)

    @field_validator("server")
    @classmethod
    def _is_a_web_address(cls, url: str) -> str:
        if not re.fullmatch(r"https?://[^/?#@\s]+[^?#\s]*", url, re.IGNORECASE):
            raise ValueError("give a URL such as https://host:5000, without a password or a query")
        return url.rstrip("/")

    @property
    def wanted(self) -> bool:
        return bool(self.query or self.list)


class Settings(FeatureSettings):
    instances: UserPath | None = None
    download: DownloadSettings = Field(default_factory=DownloadSettings)
    results: UserPath = Path("results")
    store: UserPath | None = None
    feature_sets: Annotated[tuple[str, ...], Listed, Field(min_length=1)] = ("all",)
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
