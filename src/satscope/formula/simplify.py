"""Unit propagation, and the other rewrites that keep a formula's models."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Indices, Rows
from satscope.formula.cnf import Formula
from satscope.kernel import kernel

IndexArrays = tuple[Indices, Indices, Indices, Indices]
Assignment = NDArray[np.int8]  # by variable, from the unused index 0: 1 true, -1 false, 0 open


@dataclass(frozen=True)
class Index:
    """A formula without repeats or tautologies, by clause and by literal.

    Literals are codes: 2(v - 1) for v and one more for -v, so `code ^ 1` is the negation.
    """

    clauses: Rows
    occurrences: Rows

    @classmethod
    def of(cls, formula: Formula) -> "Index":
        """`formula` must have been through `restricted`."""
        codes = np.empty(len(formula.literals), np.uint32)
        _encode(formula.literals, codes)
        clauses = Rows(formula.starts, codes)
        return cls(clauses, clauses.transposed(2 * formula.variables))

    @property
    def variables(self) -> int:
        return len(self.occurrences) // 2

    @property
    def arrays(self) -> IndexArrays:
        """For kernels: the clauses' starts and codes, and the literals' starts and clauses."""
        clauses, occurrences = self.clauses, self.occurrences
        return clauses.starts, clauses.items, occurrences.starts, occurrences.items


def restricted(formula: Formula, assignment: Assignment | None = None) -> Formula:
    """Drop repeated and false literals, tautologies and satisfied clauses. Numbers stay."""
    if assignment is None:
        assignment = np.zeros(formula.variables + 1, np.int8)
    literals, starts = np.empty_like(formula.literals), np.zeros_like(formula.starts)
    latest = np.zeros(formula.variables + 1, np.int32)
    kept = _restrict(formula.literals, formula.starts, assignment, latest, literals, starts)
    return Formula(formula.variables, literals[: starts[kept]], starts[: kept + 1])


def propagate(formula: Formula) -> Assignment | None:
    """What unit propagation assigns, or None if it reaches a conflict."""
    assignment = np.zeros(formula.variables + 1, np.int8)
    formula = restricted(formula)
    open_literals = np.diff(formula.starts)
    if open_literals.min(initial=2) > 1:
        return assignment
    pending = np.empty(formula.clauses, np.uint32)
    consistent = _propagate(Index.of(formula).arrays, open_literals, pending, assignment[1:])
    return assignment if consistent else None


def preprocessed(formula: Formula) -> Formula:
    """An equisatisfiable formula, by one round of CaDiCaL's SatELite-style preprocessing."""
    from pysat.process import Processor

    if not formula.clauses or not formula.lengths.all():
        return formula
    with Processor(bootstrap_with=formula) as processor:
        result = processor.process()
        return Formula.from_clauses(result.clauses if result.status else [[]])


def renumbered(formula: Formula, keep: NDArray[np.bool_]) -> Formula:
    """Number the variables that `keep` marks, from index 1 on, without gaps. No other may occur."""
    names = np.concatenate(([0], np.cumsum(keep[1:]))).astype(np.int32)
    signed = np.concatenate((names, -names[:0:-1]))
    return Formula(int(names[-1]), signed[formula.literals], formula.starts)


def occurring(formula: Formula) -> NDArray[np.bool_]:
    """Whether each variable occurs, by its number."""
    occurs = np.zeros(formula.variables + 1, np.bool_)
    occurs[np.abs(formula.literals)] = True
    return occurs


def conjunction(first: Formula, second: Formula) -> Formula:
    return Formula.from_lengths(
        np.concatenate((first.literals, second.literals)),
        np.concatenate((first.lengths, second.lengths)),
        max(first.variables, second.variables),
    )


def selected(formula: Formula, clauses: NDArray[np.bool_]) -> Formula:
    """The clauses that the mask marks."""
    lengths = formula.lengths
    literals = formula.literals[np.repeat(clauses, lengths)]
    return Formula.from_lengths(literals, lengths[clauses], formula.variables)


def satisfied(formula: Formula, assignment: Assignment) -> NDArray[np.bool_]:
    """Whether each clause has a true literal."""
    signed = np.concatenate((assignment, -assignment[:0:-1]))
    true_before = np.zeros(len(formula.literals) + 1, np.uint32)
    np.cumsum(signed[formula.literals] > 0, dtype=np.uint32, out=true_before[1:])
    return np.diff(true_before[formula.starts]) > 0


def are_models(formula: Formula, solutions: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """For rows with a value for each variable from 1, checked 64 at a time."""
    padded = np.pad(solutions.T, ((1, 0), (0, -len(solutions) % 64)))
    words = np.packbits(np.ascontiguousarray(padded), axis=1).view(np.uint64)
    holds = np.empty(words.shape[1], np.uint64)
    _check_words(formula.literals, formula.starts, np.ascontiguousarray(words.T), holds)
    return np.unpackbits(holds.view(np.uint8), count=len(solutions)).view(np.bool_)


@kernel
def _check_words(
    literals: NDArray[np.int32],
    starts: Indices,
    words: NDArray[np.uint64],
    holds: NDArray[np.uint64],
) -> None:
    for row in range(len(holds)):
        values, every = words[row], ~np.uint64(0)
        for clause in range(len(starts) - 1):
            some = np.uint64(0)
            for at in range(starts[clause], starts[clause + 1]):
                value = values[abs(literals[at])]
                some |= value if literals[at] > 0 else ~value
            every &= some
        holds[row] = every


@kernel
def _encode(literals: NDArray[np.int32], codes: Indices) -> None:
    for at in range(len(literals)):
        codes[at] = 2 * abs(literals[at]) - 2 + (literals[at] < 0)


@kernel
def _restrict(
    literals: NDArray[np.int32],
    starts: Indices,
    assignment: Assignment,
    latest: NDArray[np.int32],
    new_literals: NDArray[np.int32],
    new_starts: Indices,
) -> int:
    """`latest[v]` is the last clause that held v, from 1, with the literal's sign."""
    count = kept = 0
    for clause in range(1, len(starts)):
        first, true = count, False
        for at in range(starts[clause - 1], starts[clause]):
            literal = literals[at]
            variable, sign = np.uint32(abs(literal)), 1 if literal > 0 else -1
            true |= (assignment[variable] == sign) | (latest[variable] == -sign * clause)
            if assignment[variable] == 0 and latest[variable] != sign * clause:
                latest[variable] = sign * clause
                new_literals[np.uint64(count)] = literal
                count += 1
        count = first if true else count
        kept += not true
        new_starts[kept] = count
    return kept


@kernel
def _propagate(
    index: IndexArrays,
    unfalsified: Indices,
    pending: Indices,
    values: Assignment,
) -> bool:
    """`values` counts variables from 0. A clause is pending once, when one literal is left."""
    starts, codes, occurrence_starts, occurrences = index
    count = 0
    for clause in range(len(unfalsified)):
        if unfalsified[clause] == 0:
            return False
        if unfalsified[clause] == 1:
            pending[count] = clause
            count += 1
    while count:
        count -= 1
        for at in range(starts[pending[count]], starts[pending[count] + 1]):
            code = codes[at]
            if values[code >> 1] == 0:
                values[code >> 1] = 1 - 2 * np.int64(code & 1)
                for other in occurrences[
                    occurrence_starts[code ^ 1] : occurrence_starts[(code ^ 1) + 1]
                ]:
                    unfalsified[other] -= 1
                    if unfalsified[other] == 0:
                        return False
                    if unfalsified[other] == 1:
                        pending[count] = other
                        count += 1
                break
    return True
