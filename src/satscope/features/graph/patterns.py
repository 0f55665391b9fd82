"""Constraints that encoders spell out in clauses: gates, exactly-one, equivalence and parity."""

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Indices
from satscope.features.graph.shared import CAP, literal_index, share
from satscope.features.group import Group
from satscope.features.subject import Subject, Values
from satscope.formula.simplify import Index, IndexArrays
from satscope.kernel import kernel, scramble

_LONGEST_XOR = 6
_SIGN_BITS, _LENGTH_BITS = _LONGEST_XOR, 3


def patterns(subject: Subject) -> Values:
    index = literal_index(subject)
    lengths = index.clauses.sizes
    if not len(lengths):
        return {}
    outputs, defined = np.zeros_like(lengths), np.zeros(index.variables, np.bool_)
    implied_by = np.full(2 * index.variables, -1, np.int32)
    cap = subject.settings.structure.max_clause_length
    _find_gates(index.arrays, cap, implied_by, outputs, defined)
    in_binary = (implied_by[0::2] >= 0) | (implied_by[1::2] >= 0)
    long, everywhere = lengths > 2, outputs == lengths
    return {
        "implication_variables": share(in_binary),
        "defined_variables": share(defined),
        "equivalence_clauses": share((lengths == 2) & everywhere),
        "and_gate_clauses": share(long & (outputs > 0) & ~everywhere),
        "exactly_one_clauses": share(long & everywhere),
        "xor_clauses": _xor_clauses(index) / len(lengths),
    }


def _xor_clauses(index: Index) -> int:
    """The distinct clauses in full sets of 2^(k-1) with the same k variables and sign parity."""
    keys = np.empty(len(index.clauses), np.int64)
    keys = keys[: _sign_keys(index.clauses.starts, index.clauses.items, keys)]
    keys.sort()
    distinct = keys[np.diff(keys, prepend=-1) != 0]
    constraints, counts = np.unique(distinct >> _SIGN_BITS, return_counts=True)
    lengths = constraints % (1 << _LENGTH_BITS)
    return int(counts[2 * counts == 1 << lengths].sum())


@kernel
def _find_gates(
    index: IndexArrays,
    cap: int,
    implied_by: NDArray[np.int32],
    outputs: Indices,
    defined: NDArray[np.bool_],
) -> None:
    """Count each clause's outputs: literals that negate all its others by binary clauses."""
    starts, codes, occurrence_starts, occurrences = index
    for literal in range(len(implied_by)):
        implications = 0
        for at in range(occurrence_starts[literal ^ 1], occurrence_starts[(literal ^ 1) + 1]):
            begin = starts[occurrences[at]]
            if starts[occurrences[at] + 1] - begin == 2:
                implied_by[codes[begin] ^ codes[begin + 1] ^ literal ^ 1] = literal
                implications += 1
        if not implications:
            continue
        for at in range(occurrence_starts[literal], occurrence_starts[literal + 1]):
            clause = occurrences[at]
            begin, end = starts[clause], starts[clause + 1]
            if 2 <= end - begin <= min(cap, implications + 1):
                for position in range(begin, end):
                    if codes[position] != literal and implied_by[codes[position] ^ 1] != literal:
                        break
                else:
                    outputs[clause] += 1
                    defined[literal >> 1] = True


@kernel
def _sign_keys(starts: Indices, codes: Indices, keys: NDArray[np.int64]) -> int:
    """Pack a hash of a short clause's variables and parity, its length, and its signs by rank."""
    count = 0
    for clause in range(len(keys)):
        begin, end = starts[clause], starts[clause + 1]
        if 3 <= end - begin <= _LONGEST_XOR:
            digest = signs = 0
            for at in range(begin, end):
                code, rank = int(np.int64(codes[at])), 0
                for other in range(begin, end):
                    rank += codes[other] < code
                signs |= (code & 1) << rank
                digest ^= scramble(code >> 1) ^ (code & 1) << 62
            digest = digest >> (_SIGN_BITS + _LENGTH_BITS) << _LENGTH_BITS
            keys[count] = (digest + np.int64(end - begin)) << _SIGN_BITS | signs
            count += 1
    return count


GROUPS = (
    Group(
        "patterns",
        version=1,
        compute=patterns,
        features=(
            *("implication_variables", "defined_variables", "equivalence_clauses"),
            *("and_gate_clauses", "exactly_one_clauses", "xor_clauses"),
        ),
        steps=("literal_index",),
        settings=(CAP,),
    ),
)
