import numpy as np
from helpers import formulas, models
from hypothesis import given

from satscope.formula.simplify import occurring, propagate, renumbered, restricted, satisfied
from satscope.solvers.asat import Asat


def plain_units(formula):
    true = set()
    while True:
        open_clauses = [
            c for c in map(set, formula) if not c & true and not any(-x in c for x in c)
        ]
        left = [{x for x in clause if -x not in true} for clause in open_clauses]
        if not all(left):
            return None
        if not (units := [clause for clause in left if len(clause) == 1]):
            return true
        true |= units[0]


def literals(assignment):
    return {int(v * sign) for v, sign in enumerate(assignment) if sign}


@given(formulas(max_variables=8, max_clauses=12, max_length=3))
def test_propagation_finds_the_units_and_keeps_the_models(formula):
    units, expected = propagate(formula), plain_units(formula)
    assert (None if units is None else literals(units)) == expected
    if units is not None:
        rest = restricted(formula, units)
        assert all(len(clause) == len(set(map(abs, clause))) > 1 for clause in rest)
        assert len(models(renumbered(rest, units == 0))) == len(models(formula))
        assert occurring(renumbered(rest, occurring(rest)))[1:].all()


@given(formulas(max_variables=6))
def test_satisfied_marks_the_clauses_with_a_true_literal(formula):
    assignment = np.array([0, 1, -1, 0, -1, 1, 0], np.int8)[: formula.variables + 1]
    expected = [bool(literals(assignment) & set(clause)) for clause in formula]
    assert satisfied(formula, assignment).tolist() == expected


@given(formulas(max_variables=8, max_clauses=14))
def test_asat_finds_a_model_just_when_there_is_one(formula):
    found = Asat(formula).search(seed=1, steps=50_000)
    assert not models(formula) if found is None else literals(found) in models(formula)
