"""Our model: it predicts each setting's cost on a formula, and takes the lowest."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field

from satscope.arrays import Floats
from satscope.studies.likeness import Likeness
from satscope.studies.model_file import Arrays, ModelHeader, save_model
from satscope.studies.tuning.space import Parameter, Setting, Space

_SHARPNESS = 3  # a forest's votes are less sure than it is right
_WORTH_IT = 0.03  # the least gain in log conflicts for which the fixed setting is left


def sharpened(votes: np.ndarray) -> Floats:
    weights: Floats = votes**_SHARPNESS / (votes**_SHARPNESS).sum(axis=-1, keepdims=True)
    return weights


class Header(ModelHeader):
    kind: str = "tuning"
    parameters: dict[str, Parameter] = Field(min_length=1)


@dataclass(frozen=True)
class Tuner:
    header: Header
    likeness: Likeness
    races: np.ndarray  # the race that each training formula took part in
    costs: Floats  # by race and place in the grid: log conflicts less the default's, cautiously

    @cached_property
    def space(self) -> Space:
        return Space(self.header.parameters)

    @property
    def fixed(self) -> int:
        """The place of the setting that is best over all the races."""
        return int(np.argmin(self.costs.mean(axis=0)))

    def choose(self, features: Floats) -> list[Setting]:
        """A formula without any feature gets the fixed setting."""
        choices = []
        for shares, row in zip(self.likeness.leaf_shares(features), features, strict=True):
            predicted = sharpened(np.bincount(self.races, shares, len(self.costs))) @ self.costs
            predicted[self.fixed] -= np.inf if np.isnan(row).all() else _WORTH_IT
            choices.append(self.space.grid[int(np.argmin(predicted))])
        return choices

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"races": self.races, "costs": self.costs}
        save_model(path, self.header, arrays | vars(self.likeness))

    @classmethod
    def built(cls, header: bytes, arrays: Arrays) -> Self:
        likeness = Likeness.of(arrays)
        tuner = cls(Header.model_validate_json(header), likeness, arrays["races"], arrays["costs"])
        if tuner.costs.shape[1:] != (len(tuner.space.grid),):
            raise ValueError("its costs do not match its parameters")
        if likeness.known.shape != (len(tuner.races), len(tuner.header.features)):
            raise ValueError("its forest does not match its features")
        return tuner
