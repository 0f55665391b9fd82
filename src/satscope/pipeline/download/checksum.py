"""A file's hash as GBD computes it: from the text, in constant memory.

It equals `gbd_hash` of the formula unless reading changes the numbers: GBD keeps leading zeros
and the zeros after the last clause, as in SATLIB's trailer. It also exists for a file that the
reader refuses, such as one with fewer clauses than declared.
"""

import hashlib
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from satscope.formula.dimacs import text_blocks
from satscope.kernel import kernel

_LF, _CR, _SPACE, _PLUS, _MINUS, _ZERO, _NINE = b"\n\r +-09"
_BETWEEN, _IN_NUMBER, _IN_COMMENT = range(3)


def text_hash(path: Path) -> str:
    """Raises `DimacsError` if the file's compressed stream is damaged."""
    digest, state, end, skip = hashlib.md5(usedforsecurity=False), _BETWEEN, b"", 1
    for block in text_blocks(path):
        numbers = np.empty(len(block) + 1, np.uint8)
        size, state = _numbers(np.frombuffer(block, np.uint8), state, numbers)
        if size:
            digest.update(numbers.data[skip:size])
            end, skip = (end + numbers[:size][-2:].tobytes())[-2:], 0
    if end not in (b"", b" 0"):
        digest.update(b" 0")
    return digest.hexdigest()


@kernel
def _numbers(text: NDArray[np.uint8], state: int, numbers: NDArray[np.uint8]) -> tuple[int, int]:
    """Copy each number behind a space; other text starts a comment. Returns size and state."""
    size = 0
    for byte in text:
        if state == _IN_COMMENT:
            if byte in (_LF, _CR):
                state = _BETWEEN
        elif _ZERO <= byte <= _NINE or byte == _MINUS:
            if state == _BETWEEN:
                numbers[size] = _SPACE
                size += 1
            numbers[size] = byte
            size += 1
            state = _IN_NUMBER
        else:
            state = _BETWEEN if byte <= _SPACE or byte == _PLUS else _IN_COMMENT
    return size, state
