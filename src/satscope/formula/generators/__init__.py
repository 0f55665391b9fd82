"""Seeded generators of random, crafted, circuit and planning formulas.

>>> generate("random", variables=50, ratio=4.0, seed=1)
Formula(variables=50, clauses=200)
>>> Recipe.parse("hanoi", disks=3, steps=6).answer
'unsat'
"""

from satscope.formula.generators.kinds import KINDS
from satscope.formula.generators.recipe import Answer, Recipe, generate

__all__ = ["KINDS", "Answer", "Recipe", "generate"]
