"""ASAT, the focused local search of Ardelius and Aurell (2006).

Each step picks a variable of an unsatisfied clause at random. It is flipped if that does not raise
the number of unsatisfied clauses, and otherwise with a constant probability, the noise.
"""

import numpy as np
from numpy.typing import NDArray

from satscope.csr import Indices
from satscope.formula.cnf import Formula
from satscope.formula.simplify import Assignment, Index, restricted
from satscope.kernel import below, kernel, scramble

VERSION = 1
NOISE = 0.21
_FOREVER = 2**62


class Asat:
    """Searches one formula, as often as asked. It cannot show that there is no model."""

    def __init__(self, formula: Formula, noise: float = NOISE) -> None:
        self.index = Index.of(restricted(formula))
        self.noise = noise
        self.has_empty_clause = not self.index.clauses.sizes.all()
        self.flips = 0

    def search(self, seed: int = 0, steps: int = _FOREVER) -> Assignment | None:
        """A model, from a random start, or None once `steps` are spent."""
        if self.has_empty_clause:
            return None
        false = np.empty(self.index.variables, np.uint8)
        scratch = np.empty((3, len(self.index.clauses) + 1), np.uint32)
        unsatisfied, flips = _walk(
            self.index.arrays, false, scratch, int(self.noise * 2**31), seed, steps
        )
        self.flips += flips
        return None if unsatisfied else np.append(np.int8(0), 1 - 2 * false.view(np.int8))


@kernel
def _walk(
    index: tuple[Indices, Indices, Indices, Indices],
    false: NDArray[np.uint8],
    scratch: Indices,
    noise: int,
    seed: int,
    steps: int,
) -> tuple[int, int]:
    """Returns the unsatisfied clauses left and the flips made. `noise` is out of 2**31."""
    starts, codes, occurrence_starts, occurrences = index
    true_counts, unsatisfied, place = scratch[0], scratch[1], scratch[2]
    stream = scramble(seed) >> 1
    for variable in range(len(false)):
        false[variable] = scramble(stream - 1 - variable) & 1
    energy = flips = 0
    for clause in range(len(starts) - 1):
        true_counts[clause] = 0
        for at in range(starts[clause], starts[clause + 1]):
            true_counts[clause] += false[codes[at] >> 1] == codes[at] & 1
        unsatisfied[energy], place[clause] = clause, energy
        energy += true_counts[clause] == 0
    for step in range(steps):
        if not energy:
            break
        word, coin = scramble(stream + step), scramble(stream + step ^ 1 << 62) >> 32
        chosen = unsatisfied[below(word, energy)]
        code = codes[starts[chosen] + below(word >> 31, starts[chosen + 1] - starts[chosen])]
        gaining = occurrences[occurrence_starts[code] : occurrence_starts[code + 1]]
        losing = occurrences[occurrence_starts[code ^ 1] : occurrence_starts[(code ^ 1) + 1]]
        if coin >= noise:
            change = 0
            for other in losing:
                change += true_counts[other] == 1
            for other in gaining:
                change -= true_counts[other] == 0
            if change > 0:
                continue
        flips += 1
        false[code >> 1] = code & 1
        for other in gaining:
            true_counts[other] += 1
            if true_counts[other] == 1:
                energy -= 1
                last = unsatisfied[energy]
                unsatisfied[place[other]], place[last] = last, place[other]
        for other in losing:
            true_counts[other] -= 1
            if true_counts[other] == 0:
                unsatisfied[energy], place[other] = other, energy
                energy += 1
    return energy, flips
