"""Formulas as flat arrays: DIMACS in and out, simplification and generators."""
