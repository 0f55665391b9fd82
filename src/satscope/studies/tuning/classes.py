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


def _class(kind: str, name: str, train: list[int], test: list[int], **rest: Any) -> dict[str, Any]:
    sizes = {"train": [{name: n} for n in train], "test": [{name: n} for n in test]}
    return {"kind": kind, "answer": rest.pop("answer", None), "common": rest} | sizes


DEMONSTRATION = {
    "random-sat": _class("random", "variables", [150, 160, 170], [180, 190, 200], answer="sat"),
    "random-unsat": _class("random", "variables", [140, 150, 160], [170, 180, 190], answer="unsat"),
    "pigeonhole": {
        "kind": "pigeonhole",
        "train": [{"holes": 6}, {"holes": 6, "pigeons": 9}, {"holes": 7}],
        "test": [{"holes": 7, "pigeons": 9}, {"holes": 7, "pigeons": 10}, {"holes": 8}],
    },
    "composite": _class("factorization", "bits", [22, 23, 24], [25, 26, 27]),
    "prime": _class("factorization", "bits", [20, 21, 22], [23, 24, 25], prime=True),
    "hanoi": _class("hanoi", "steps", [50, 53, 56], [59, 61, 63], disks=6),
    "sliding-tile": _class("sliding-tile", "scramble", [21, 22, 23], [24, 25, 26], size=3),
}
