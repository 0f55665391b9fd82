import numpy as np
import pytest
from pysat.solvers import Solver

from satscope import Formula, extract_features, generate, read_dimacs
from satscope.features.settings import FeatureSettings
from satscope.solvers.builtin import loaded
from satscope.solvers.learnts import learn
from satscope.studies.evolution import formulas_at, measure_checkpoint

PUZZLE = generate("hanoi", disks=6, steps=63)
RANDOM = generate("random", variables=250, ratio=4.2, seed=3)


def assert_implied(formula, clauses):
    """A second solver finds a model of the formula, but none that falsifies one of the clauses."""
    with Solver(name="cadical195", bootstrap_with=list(formula)) as prover:
        assert prover.solve()
        for clause in clauses:
            assert not prover.solve(assumptions=[-literal for literal in clause])


def test_learnt_clauses_follow_from_the_formula():
    assert_implied(PUZZLE, list(learn(PUZZLE, 2000).clauses)[::20])


def test_learnt_clauses_follow_from_a_real_formula(shared):
    formula = read_dimacs(shared / "corpus/bmc-ibm/bmc-ibm-3.cnf.xz")
    assert_implied(formula, list(learn(formula, 1000).clauses)[::10])


def test_the_alive_clauses_are_those_that_a_replay_of_the_proof_keeps():
    conflicts, alive, lemmas = 3000, set(), []
    with loaded("ergo", RANDOM, {"emulate": "m2.2"}, with_proof=True) as solver:
        solver.conf_budget(2 * conflicts)
        solver.solve_limited()
        for line in solver.get_proof():
            clause = frozenset(map(int, line.removeprefix("d").split()[:-1]))
            if line.startswith("d"):
                alive.discard(clause)
            elif len(lemmas) < conflicts:
                lemmas.append(clause)
                alive.add(clause)
            if len(lemmas) == conflicts:
                break
    learnts = learn(RANDOM, conflicts)
    assert list(map(frozenset, learnts.clauses)) == lemmas
    assert {c for c, kept in zip(lemmas, learnts.alive, strict=True) if kept} == alive
    assert len(alive) < conflicts / 2


@pytest.mark.parametrize("alive_only", [True, False])
def test_the_control_matches_the_learnt_clauses_in_number_and_lengths(alive_only):
    rest, added = formulas_at(PUZZLE, 1000, alive_only)
    assert rest.variables < PUZZLE.variables
    assert added["learnt"].lengths.tolist() == added["random"].lengths.tolist()
    assert all(len(set(map(abs, clause))) == len(clause) for clause in added["random"])
    assert np.abs(added["random"].literals).max() <= rest.variables
    assert np.mean(added["random"].literals > 0) == pytest.approx(0.5, abs=0.03)
    assert_implied(rest, list(added["learnt"])[::25])


def test_checkpoint_0_is_the_formula_after_its_units():
    padded = Formula.from_clauses([*RANDOM, [251], [-251, 252], [252, 1, 2]])
    rows = measure_checkpoint(padded, 0, True, FeatureSettings())
    expected = extract_features(RANDOM)
    assert rows["learnt"] == rows["random"]
    assert (rows["learnt"]["fixed_variables"], rows["learnt"]["added_clauses"]) == (2, 0)
    assert all(rows["learnt"][name] == expected[name] for name in list(expected)[:4])


def test_the_share_past_the_length_cap_is_reported():
    settings = FeatureSettings.parse({"structure": {"max_clause_length": 12}})
    share = measure_checkpoint(RANDOM, 500, False, settings)["learnt"]["added_long_share"]
    assert 0 < share == np.mean([len(clause) > 12 for clause in learn(RANDOM, 500).clauses])


@pytest.mark.parametrize(
    ("formula", "conflicts"),
    [
        (generate("pigeonhole", holes=3), 100),
        (Formula.from_clauses([[1], [-1, 2]]), 0),
        (Formula.from_clauses([[]]), 0),
        (Formula.from_clauses([]), 100),
    ],
)
def test_an_instance_solved_before_a_checkpoint_says_so(formula, conflicts):
    rows = measure_checkpoint(formula, conflicts, True, FeatureSettings())
    assert {row["status"] for row in rows.values()} == {"solved"}
