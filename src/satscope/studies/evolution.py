"""How learnt clauses change a formula's structure, beside as many random clauses."""

import numpy as np
from numpy.typing import NDArray

from satscope.features.extract import measure
from satscope.features.groups import SETS
from satscope.features.settings import FeatureSettings
from satscope.features.subject import Values
from satscope.formula.cnf import Formula
from satscope.formula.simplify import (
    conjunction,
    occurring,
    propagate,
    renumbered,
    restricted,
    selected,
)
from satscope.kernel import below, kernel, scramble
from satscope.solvers.learnts import learn

VERSION = 1  # raise it whenever the values change
GROUPS = [group for group in SETS["structure"] if group.name != "clause_variable_ratio"]
ADDED = ("learnt", "random")


def formulas_at(
    formula: Formula, conflicts: int, alive_only: bool = True, seed: int = 0
) -> tuple[Formula, dict[str, Formula]] | None:
    """What is left of the formula at a checkpoint, and both kinds of clauses to add to it.

    All three are over the unfixed variables, renumbered. None if the formula is solved by then.
    """
    learnts = learn(formula, conflicts)
    # A solver keeps a unit when it deletes the clause behind it, so every lemma counts here.
    units = propagate(conjunction(formula, learnts.clauses)) if learnts else None
    if learnts is None or units is None:
        return None
    kept = selected(learnts.clauses, learnts.alive) if alive_only else learnts.clauses
    rest, learnt = (renumbered(restricted(part, units), units == 0) for part in (formula, kept))
    if not rest.clauses:
        return None
    pool = np.flatnonzero(occurring(rest) | occurring(learnt)).astype(np.int32)
    literals = np.empty_like(learnt.literals)
    _random_clauses(learnt.starts, pool, seed, conflicts, literals)
    return rest, {"learnt": learnt, "random": Formula(rest.variables, literals, learnt.starts)}


def measure_checkpoint(
    formula: Formula, conflicts: int, alive_only: bool, settings: FeatureSettings
) -> dict[str, Values]:
    """The `evolution` table's values for each kind of added clause."""
    state = formulas_at(formula, conflicts, alive_only, settings.seed)
    if state is None:
        solved = f"solved within {conflicts:,} conflicts" if conflicts else "solved by its units"
        return {added: {"status": "solved", "message": solved} for added in ADDED}
    rest, additions = state
    lengths = additions["learnt"].lengths
    too_long = lengths > settings.structure.max_clause_length
    common: Values = {
        "status": "ok",
        "variables": rest.variables,
        "clauses": rest.clauses + len(lengths),
        "fixed_variables": formula.variables - rest.variables,
        "added_clauses": len(lengths),
        "added_mean_length": float(lengths.mean()) if len(lengths) else None,
        "added_long_share": float(too_long.mean()) if len(lengths) else None,
    }

    def row(added: Formula) -> Values:
        values = measure(conjunction(rest, added), GROUPS, settings)
        return common | {group.name: values[group.name] for group in GROUPS}

    learnt = row(additions["learnt"])
    return {"learnt": learnt, "random": row(additions["random"]) if len(lengths) else learnt}


@kernel
def _random_clauses(
    starts: NDArray[np.uint32],
    pool: NDArray[np.int32],
    seed: int,
    conflicts: int,
    literals: NDArray[np.int32],
) -> None:
    """Fill each clause with distinct variables of `pool`, by a partial shuffle, and fair signs."""
    stream = scramble(scramble(seed) ^ conflicts) >> 1
    for clause in range(len(starts) - 1):
        for at in range(starts[clause], starts[clause + 1]):
            word, taken = scramble(stream + at), np.int64(at) - np.int64(starts[clause])
            other = taken + below(word, len(pool) - int(taken))
            pool[taken], pool[other] = pool[other], pool[taken]
            literals[at] = pool[taken] if word >> 62 else -pool[taken]
