"""Classes of generated formulas, each with some to train on and others to hold out."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from satscope.formula.generators.recipe import Recipe
from satscope.settings import Section
from satscope.values import AnyCase

Sizes = Annotated[
    tuple[dict[str, Any], ...], BeforeValidator(lambda v: [v] if isinstance(v, dict) else v or ())
]
MAX_FORMULAS = 10_000


class FormulaClass(Section):
    """An entry of `train` or `test` has the generator's parameters, and `formulas` for how many.

    `common` holds the parameters that all share. With an `answer`, other formulas are passed over.
    """

    kind: str
    answer: Annotated[Literal["sat", "unsat"] | None, AnyCase] = None
    common: dict[str, Any] = Field({})
    train: Sizes = Field(min_length=1)
    test: Sizes = ()
    test_seeds: int | None = Field(None, ge=1, le=1000)
    contenders: int | None = Field(None, ge=1)

    @model_validator(mode="after")
    def _can_be_generated(self) -> Self:
        for entry in (*self.train, *self.test):
            count = entry.get("formulas", 1)
            if not isinstance(count, int) or not 0 < count <= MAX_FORMULAS:
                raise ValueError(f"formulas must be from 1 to {MAX_FORMULAS:,}, not {count!r}")
            if "seed" in self.common | entry:
                raise ValueError("the formulas' seeds follow from the setting `seed`")
            self.recipe(entry, 0)
        return self

    def recipe(self, entry: dict[str, Any], seed: int) -> Recipe:
        parameters = {n: v for n, v in (self.common | entry).items() if n != "formulas"}
        return Recipe.parse(self.kind, seed=seed, **parameters)


def _sizes(name: str, train: list[int], test: list[int], formulas: int = 1) -> dict[str, Any]:
    splits = {"train": train, "test": test}
    return {split: [{name: n, "formulas": formulas} for n in ns] for split, ns in splits.items()}


# A satisfiable formula's conflicts vary far more with the seed, so those classes get more formulas.
DEMONSTRATION: dict[str, dict[str, Any]] = {
    "random-sat": {"kind": "random", "answer": "sat"}
    | _sizes("variables", [160, 170], [180, 190], 3),
    "random-unsat": {"kind": "random", "answer": "unsat"}
    | _sizes("variables", [150, 160, 170], [180, 190, 200]),
    "pigeonhole": {
        "kind": "pigeonhole",
        "train": [{"holes": 6}, {"holes": 6, "pigeons": 9}, {"holes": 7}],
        "test": [{"holes": 7, "pigeons": 9}, {"holes": 7, "pigeons": 10}, {"holes": 8}],
    },
    "composite": {"kind": "factorization"} | _sizes("bits", [22, 24], [25, 26], 3),
    "prime": {"kind": "factorization", "common": {"prime": True}}
    | _sizes("bits", [20, 21, 22], [23, 24, 25]),
    "hanoi": {"kind": "hanoi", "common": {"disks": 6}}
    | _sizes("steps", [50, 53, 56], [59, 61, 63]),
    "sliding-tile": {"kind": "sliding-tile", "common": {"size": 3}}
    | _sizes("scramble", [22, 23], [24, 26], 3),
}
