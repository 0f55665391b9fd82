"""The settings of the rule learner and of its study. `docs/rules.md` says how to choose each."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from satscope.settings import Section
from satscope.values import AnyCase, Count, Distinct, Listed

Method = Literal["bisection", "maxsat"]
Encoding = Literal["totalizer", "sequential", "sorting"]
_SECONDS = 20


class DnfSettings(Section):
    """One search for a rule. With neither `conflicts` nor `time_limit`, it has 20 seconds."""

    terms: int | None = Field(None, ge=1, le=1000)
    penalty: int = Field(0, ge=0, le=1_000_000)
    splits: int = Field(256, ge=1, le=10_000)
    method: Annotated[Method, AnyCase] = "bisection"
    encoding: Annotated[Encoding, AnyCase] = "totalizer"
    kicks: Count = 500
    conflicts: Count | None = None
    time_limit: float | None = Field(None, gt=0)
    seed: Count = 0

    @property
    def seconds(self) -> float:
        return self.time_limit or (_SECONDS if self.conflicts is None else math.inf)

    @model_validator(mode="after")
    def _check_penalty(self) -> Self:
        if self.penalty and not self.terms:
            raise ValueError("a penalty needs a limit on the terms as well")
        return self


class RulesSettings(Section):
    """Rules over the structure features, and the comparison of the methods."""

    terms: int = Field(2, ge=1, le=20)
    penalty_share: float = Field(0.02, ge=0, le=1)
    splits: int = Field(32, ge=1, le=1000)
    kicks: Count = 50
    conflicts: Count = 500
    folds: int = Field(5, ge=2, le=100)
    min_cases: int = Field(3, ge=2, le=1_000_000)
    max_questions: int = Field(100, ge=1, le=10_000)
    comparison_rows: Annotated[
        tuple[Annotated[int, Field(ge=10, le=100_000)], ...], Listed, Distinct
    ] = (50, 100, 200, 400)
    comparison_conflicts: Count = 50_000
