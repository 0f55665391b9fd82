"""The settings of the tuning study."""

from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from satscope.settings import Section, unknown
from satscope.solvers.settings import RunLimits
from satscope.studies.settings import SetNames
from satscope.studies.tuning import minisat
from satscope.studies.tuning.classes import DEMONSTRATION, FormulaClass
from satscope.studies.tuning.space import Parameter, Space
from satscope.values import Count, OrEmpty

PAPER_FEATURE_SETS = ("satzilla-base", "graph")


class TuningSettings(Section):
    solver: str = "ergo"
    parameters: Annotated[dict[str, Parameter], OrEmpty] = Field({})
    classes: Annotated[dict[str, FormulaClass], OrEmpty] = Field({})
    hold_out: float = Field(0.3, ge=0, lt=1)
    feature_sets: SetNames = ("satzilla-base",)
    conflicts: Annotated[Count, Field(ge=1)] = 300_000
    test_conflicts: Annotated[Count, Field(ge=1)] | None = None
    cpu_seconds: float = Field(600, gt=0, le=1e7)
    memory_mb: int = Field(8000, ge=1)
    seeds: int = Field(2, ge=1, le=1000)
    test_seeds: int = Field(3, ge=1, le=1000)
    race_share: float = Field(0.26, gt=0, le=1)
    cap: float = Field(2, ge=1)
    grid: bool = True
    sweep_formulas: int = Field(2, ge=0)
    contenders: int = Field(4, ge=1)
    jobs: int = Field(4, ge=1, le=1000)

    @field_validator("solver")
    @classmethod
    def _is_a_name_or_a_command(cls, solver: str) -> str:
        if solver.lower() in ("ergo", "minisat"):
            return solver.lower()
        if "{flags}" not in solver.split():
            raise ValueError("give ergo, minisat, or a command line with the word {flags} in it")
        return solver

    @field_validator("parameters", mode="before")
    @classmethod
    def _inherit_from_minisat(cls, given: Any) -> Any:
        """A parameter with a flag of its own is another solver's, whatever its name."""
        if not isinstance(given, dict):
            return given
        return {
            name: minisat.PARAMETERS.get(name, {}) | (fields or {})
            if fields is None or (isinstance(fields, dict) and "flag" not in fields)
            else fields
            for name, fields in given.items()
        }

    @model_validator(mode="after")
    def _parameters_fit(self) -> Self:
        for name, parameter in self.parameters.items():
            if self.solver == "ergo" and name not in minisat.PARAMETERS:
                raise ValueError(unknown("parameter of ergo", name, minisat.PARAMETERS))
            if self.solver in ("ergo", "minisat"):
                minisat.check(name, parameter)
            for other in sorted(set(parameter.needs) - set(self.parameters)):
                raise ValueError(f"the parameter {name} needs {other}, so list that too")
        if self.parameters and len(self.space.grid) < 2:
            raise ValueError("the parameters' grid has nothing but the default")
        return self

    @cached_property
    def space(self) -> Space:
        usual = {name: Parameter.parse(fields) for name, fields in minisat.PARAMETERS.items()}
        return Space(self.parameters or usual)

    @cached_property
    def formula_classes(self) -> dict[str, FormulaClass]:
        return self.classes or {name: FormulaClass.parse(c) for name, c in DEMONSTRATION.items()}

    @property
    def command(self) -> str | None:
        """None for Ergo, which is built in."""
        return {"ergo": None, "minisat": minisat.COMMAND}.get(self.solver, self.solver)

    @property
    def limits(self) -> RunLimits:
        return RunLimits(cpu_seconds=self.cpu_seconds, memory_mb=self.memory_mb)

    def for_family(self, family: str | None, name: str) -> int:
        """`test_seeds` or `contenders`, which a class may set for itself."""
        return int(getattr(self.classes.get(family or ""), name, None) or getattr(self, name))
