"""The generated instances that a run uses when it is given none.

The sizes are small enough for a quick run of every solver, and large enough that solvers differ.
"""

from dataclasses import dataclass
from typing import Any

from satscope.formula.cnf import Formula
from satscope.formula.generators import Answer, Recipe


@dataclass(frozen=True)
class DemoInstance:
    name: str
    recipe: Recipe

    @property
    def family(self) -> str:
        return self.recipe.kind

    @property
    def expected(self) -> Answer | None:
        return self.recipe.answer

    @property
    def comment(self) -> str:
        return self.recipe.command

    def build(self) -> Formula:
        return self.recipe.build()


def _series(
    kind: str, name: str, varied: str, rows: list[tuple[float, ...]], **fixed: Any
) -> list[tuple[str, str, dict[str, Any]]]:
    """A kind, a file name and the parameters for each row of values of the `varied` ones."""
    return [
        (kind, name.format(*row), dict(zip(varied.split(), row, strict=True)) | fixed)
        for row in rows
    ]


# fmt: off
_PLAN = [
    *_series("random", "uniform-{}-{}", "variables ratio", [
        (140, 4.5), (150, 4.26), (170, 4.26), (180, 4.5), (190, 4.26), (250, 4.0), (300, 3.8),
        (350, 3.9), (450, 3.8), (1500, 3.8),
    ]),
    *_series("community", "community-{}-{}-{}-{}", "variables ratio communities modularity", [
        (800, 4.2, 10, 0.8), (900, 4.3, 12, 0.8), (1000, 3.8, 20, 0.8), (1200, 4.2, 15, 0.82),
        (1400, 3.7, 25, 0.8), (1500, 3.85, 30, 0.8), (1800, 4.2, 20, 0.85), (2000, 3.8, 10, 0.7),
        (2400, 4.3, 24, 0.87), (3000, 4.3, 30, 0.88),
    ]),
    *_series("scale-free", "scalefree-{}-{}-{}", "variables ratio beta", [
        (300, 4.1, 0.35), (350, 3.7, 0.38), (400, 4.0, 0.4), (450, 3.5, 0.42), (500, 3.8, 0.45),
        (600, 3.7, 0.47), (800, 3.5, 0.52), (1000, 3.4, 0.55), (1500, 3.3, 0.57), (2000, 3.5, 0.4),
    ]),
    *_series("pigeonhole", "php-{}-{}", "pigeons holes", [
        (7, 6), (14, 6), (8, 7), (16, 7), (9, 8), (30, 8), (10, 9), (14, 14), (17, 17), (20, 20),
    ], shuffle=True),
    *_series("factorization", "composite-{}", "bits", [(22,), (23,), (24,), (25,), (26,), (28,)]),
    *_series("factorization", "prime-{}", "bits", [(20,), (22,), (24,), (27,)], prime=True),
    *_series("miter", "equal-{}x{}", "bits other_bits", [
        (5, 5), (5, 6), (6, 6), (4, 8), (4, 16), (3, 16), (5, 7),
    ]),
    *_series("miter", "faulty-{}x{}-{}", "bits other_bits fault", [
        (6, 7, 13), (7, 7, 12), (8, 8, 15),
    ]),
    *_series("colouring", "colour-{}-{}-{}", "vertices degree colours", [
        (300, 4.9, 3), (350, 4.9, 3), (400, 5.0, 3), (110, 9.0, 4), (55, 13.5, 5),
    ]),
    *_series("colouring", "planted-{}-{}-{}", "vertices degree colours", [
        (350, 4.6, 3), (450, 4.5, 3), (1000, 4.4, 3), (130, 8.6, 4), (150, 8.8, 4),
    ], planted=True),
    *_series("hanoi", "hanoi-{}-{}", "disks steps", [
        (5, 30), (5, 31), (6, 40), (6, 50), (6, 62), (6, 63), (7, 55), (7, 100), (8, 45), (9, 40),
    ], shuffle=True),
    *_series("sliding-tile", "tiles-{}-{}", "size scramble", [
        (3, 17), (3, 18), (3, 19), (3, 20), (3, 22), (4, 20),
    ]),
    *_series("sliding-tile", "unsolvable-{}-{}", "size scramble", [
        (3, 16), (3, 18), (3, 20), (3, 22),
    ], unsolvable=True),
]
# fmt: on


def demonstration_set(seed: int) -> list[DemoInstance]:
    """Ten instances of each family, described but not built. No two share a seed."""
    return [
        DemoInstance(f"{kind}/{name}.cnf", Recipe.parse(kind, seed=own_seed, **parameters))
        for own_seed, (kind, name, parameters) in enumerate(_PLAN, seed * len(_PLAN))
    ]
