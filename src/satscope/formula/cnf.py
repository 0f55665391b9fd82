"""A CNF formula as two flat arrays."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from satscope.errors import InputError

if TYPE_CHECKING:
    from pysat.formula import CNF

MAX_VARIABLES = 200_000_000
MAX_CLAUSES = 1_000_000_000
MAX_LITERALS = 4_000_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Formula:
    """Clauses as written, repeats and tautologies included, over variables 1 to `variables`.

    Clause i is `literals[starts[i]:starts[i + 1]]`. `notes` holds what the reader remarked on.
    Kernels trust these arrays, so build a formula by `from_clauses` or `from_lengths`.
    """

    variables: int
    literals: NDArray[np.int32]
    starts: NDArray[np.uint32]
    notes: tuple[str, ...] = ()

    @classmethod
    def from_lengths(
        cls, literals: ArrayLike, lengths: ArrayLike, variables: int | None = None
    ) -> Formula:
        """Cut `literals` into clauses of `lengths`; `variables` defaults to the largest used."""
        flat, sizes = np.ravel(literals), np.ravel(lengths).astype(np.int64)
        if flat.size and (flat.dtype.kind not in "iu" or not flat.all()):
            raise InputError("literals must be non-zero integers")
        if sizes.sum() != flat.size or (sizes < 0).any():
            raise InputError("the clause lengths must add up to the number of literals")
        used = max(int(flat.max()), -int(flat.min())) if flat.size else 0
        declared = used if variables is None else int(variables)
        if declared < used:
            raise InputError(f"variable {used} is used, but only {declared} are declared")
        check_size(declared, sizes.size, flat.size)
        starts = np.concatenate(([0], np.cumsum(sizes))).astype(np.uint32)
        return cls(declared, flat.astype(np.int32), starts)

    @classmethod
    def from_clauses(
        cls, clauses: Iterable[Iterable[int]], variables: int | None = None
    ) -> Formula:
        """Build a formula from lists of DIMACS literals, such as `[[1, -2], [2]]`."""
        rows = [list(clause) for clause in clauses]
        flat = [literal for row in rows for literal in row]
        return cls.from_lengths(flat, [len(row) for row in rows], variables)

    @classmethod
    def from_pysat(cls, cnf: CNF) -> Formula:
        return cls.from_clauses(cnf.clauses, cnf.nv)

    def to_pysat(self) -> CNF:
        from pysat.formula import CNF

        cnf = CNF()
        cnf.clauses, cnf.nv = list(self), self.variables
        return cnf

    @property
    def clauses(self) -> int:
        """The number of clauses; iterate over the formula for the clauses themselves."""
        return len(self.starts) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts).astype(np.int64)

    def __iter__(self) -> Iterator[list[int]]:
        block = 1 << 16  # as Python integers, all clauses at once take ten times the memory
        for first in range(0, self.clauses, block):
            starts = self.starts[first : first + block + 1]
            literals = self.literals[starts[0] : starts[-1]].tolist()
            yield from (literals[a:b] for a, b in pairwise((starts - starts[0]).tolist()))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Formula)
            and self.variables == other.variables
            and np.array_equal(self.starts, other.starts)
            and np.array_equal(self.literals, other.literals)
        )

    def __repr__(self) -> str:
        return f"Formula(variables={self.variables}, clauses={self.clauses})"


def check_size(variables: int, clauses: int = 0, literals: int = 0) -> None:
    """Refuse a formula past the limits; call it before allocating one."""
    for count, limit, noun in (
        (variables, MAX_VARIABLES, "variables"),
        (clauses, MAX_CLAUSES, "clauses"),
        (literals, MAX_LITERALS, "literals"),
    ):
        if count > limit:
            raise InputError(f"{count:,} {noun} are past the limit of {limit:,}")
