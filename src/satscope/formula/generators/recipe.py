"""One generated formula, described before it is built."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from satscope.formula.cnf import Formula
from satscope.formula.generators.dice import Dice
from satscope.formula.generators.kinds import KINDS, find_kind
from satscope.formula.generators.shuffle import shuffled
from satscope.settings import Section

Answer = Literal["sat", "unsat"]


@dataclass(frozen=True)
class Recipe:
    """A kind and a value for each of its parameters, the seed included."""

    kind: str
    values: Section

    @classmethod
    def parse(cls, kind: str, /, **parameters: Any) -> Self:
        """Check names, types and ranges; `build` refuses values that do not fit together."""
        return cls(kind, find_kind(kind).parameters.parse(parameters))

    @property
    def answer(self) -> Answer | None:
        """What the formula is by construction, or None if only a solver can tell."""
        satisfiable = KINDS[self.kind].satisfiable(**dict(self.values))
        return None if satisfiable is None else "sat" if satisfiable else "unsat"

    @property
    def command(self) -> str:
        """The command that writes this formula, with the defaults spelt out."""
        words = ["satscope", "generate", self.kind]
        for name, value in self.values:
            if value is not None and value is not False:
                words += [option(name)] if value is True else [option(name), str(value)]
        return " ".join(words)

    def build(self) -> Formula:
        values = dict(self.values)
        dice, shuffle = Dice(self.kind, values.pop("seed")), values.pop("shuffle")
        formula = KINDS[self.kind].build(dice, **values)
        return shuffled(formula, dice.fork("shuffle")) if shuffle else formula


def option(parameter: str) -> str:
    """A parameter's name on the command line."""
    return "--" + parameter.replace("_", "-")


def generate(kind: str, *, seed: int = 0, **parameters: Any) -> Formula:
    """Build a formula of one of `KINDS`; `satscope generate KIND --help` lists the parameters."""
    return Recipe.parse(kind, seed=seed, **parameters).build()
