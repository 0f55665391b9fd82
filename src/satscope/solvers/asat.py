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

VERSION = 2
NOISE = 0.21
_FOREVER = 2**62
_LISTED = np.uint32(1 << 31)
_CHUNK = 8
_ONE = np.uint32(1)


class Asat:
    """Searches one formula, as often as asked. It cannot show that there is no model."""

    def __init__(self, formula: Formula, noise: float = NOISE) -> None:
        self.index = Index.of(restricted(formula))
        self.noise = noise
        self.has_empty_clause = not self.index.clauses.sizes.all()
        self.flips = 0
        self._arrays = (*self.index.arrays[:2], *_padded(self.index))

    def search(self, seed: int = 0, steps: int = _FOREVER) -> Assignment | None:
        """A model, from a random start, or None once `steps` are spent."""
        if self.has_empty_clause:
            return None
        solved, values = self.walk(seed, steps)
        return values if solved else None

    def walk(self, seed: int, steps: int) -> tuple[bool, Assignment]:
        """Whether the walk ends on a model, and where it ends. No clause may be empty."""
        false = np.empty(self.index.variables, np.uint8)
        scratch = np.empty((2, len(self.index.clauses) + _CHUNK), np.uint32)
        solved, flips = _walk(self._arrays, false, scratch, int(self.noise * 2**31), seed, steps)
        self.flips += flips
        return solved, np.append(np.int8(0), 1 - 2 * false.view(np.int8))


def _padded(index: Index) -> tuple[Indices, Indices]:
    """Each literal's clauses in whole chunks, since loops of one length are predicted well.

    The padding is _CHUNK spare clauses, which are always satisfied many times over.
    """
    sizes = index.occurrences.sizes.astype(np.int64)
    starts = np.concatenate(([0], np.cumsum(-(-sizes // _CHUNK))))
    chunks = np.tile(np.arange(_CHUNK, dtype=np.uint32) + len(index.clauses), (starts[-1], 1))
    shifts = np.repeat(_CHUNK * starts[:-1] - index.occurrences.starts[:-1], sizes)
    chunks.ravel()[np.arange(len(shifts)) + shifts] = index.occurrences.items
    return starts.astype(np.uint32), chunks


@kernel
def _walk(
    index: tuple[Indices, Indices, Indices, Indices],
    false: NDArray[np.uint8],
    scratch: Indices,
    noise: int,
    seed: int,
    steps: int,
) -> tuple[bool, int]:
    """Returns whether it ends on a model, and the flips made. `noise` is out of 2**31.

    A clause that becomes satisfied stays among the `suspects` until it is drawn, which spares
    each flip a branch a clause. Its count of true literals has the bit _LISTED meanwhile.
    """
    starts, codes, occurrence_starts, occurrences = index
    counts, suspects = scratch[0], scratch[1]
    stream = scramble(seed) >> 1
    for variable in range(len(false)):
        false[variable] = scramble(stream - 1 - variable) & 1
    listed = flips = 0
    counts[-_CHUNK:] = _LISTED >> _ONE
    for clause in range(len(starts) - 1):
        counts[clause] = 0
        for at in range(starts[clause], starts[clause + 1]):
            counts[clause] += false[codes[at] >> 1] == codes[at] & 1
        if counts[clause] == 0:
            suspects[listed], counts[clause] = clause, _LISTED
            listed += 1
    while listed:
        stream += 1
        word = scramble(stream)
        place = np.uint64(below(word, listed))
        chosen = suspects[place]
        if counts[chosen] != _LISTED:
            counts[chosen] ^= _LISTED
            listed -= 1
            suspects[place] = suspects[np.uint64(listed)]
            continue
        if steps == 0:
            break
        steps -= 1
        first = starts[chosen]
        code = codes[first + np.uint32(below(word >> 31, starts[chosen + _ONE] - first))]
        gain, gain_end = occurrence_starts[code], occurrence_starts[code + _ONE]
        loss, loss_end = occurrence_starts[code ^ _ONE], occurrence_starts[(code ^ _ONE) + _ONE]
        if scramble(~stream) >> 32 >= noise:
            change = -1
            for chunk in range(loss, loss_end):
                for at in range(_CHUNK):
                    change += counts[occurrences[chunk, at]] & ~_LISTED == 1
            if change > 0:  # only then does it matter what else the flip would satisfy
                change += 1
                for chunk in range(gain, gain_end):
                    for at in range(_CHUNK):
                        change -= counts[occurrences[chunk, at]] == _LISTED
                if change > 0:
                    continue
        flips += 1
        false[code >> _ONE] = code & _ONE
        if flips % (1 << 20) == 0:
            counts[-_CHUNK:] = _LISTED >> _ONE
        for chunk in range(gain, gain_end):
            for at in range(_CHUNK):
                counts[occurrences[chunk, at]] += _ONE
        for chunk in range(loss, loss_end):
            for at in range(_CHUNK):
                other = occurrences[chunk, at]
                count = counts[other] - _ONE
                broken = count == 0
                counts[other] = _LISTED if broken else count
                suspects[np.uint64(listed)] = other
                listed += broken
    return listed == 0, flips
