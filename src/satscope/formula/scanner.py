"""The kernel that turns DIMACS bytes into literals. `dimacs.py` gives meaning to the rest."""

import numpy as np
from numpy.typing import NDArray

from satscope.kernel import kernel, load_word, trailing_zeros

PADDING = b"\n" * 16

_TAB, _LF, _CR, _SPACE, _PLUS, _MINUS, _ZERO, _NINE, _C, _W = b"\t\n\r +-09cw"
_LOWER_CASE = 32
_u = np.uint64
_ZEROS, _ABOVE_NINE = _u(0x3030303030303030), _u(0x7676767676767676)
_HIGH_BITS = _u(0x8080808080808080)


def warm_up() -> None:
    scan(np.frombuffer(PADDING, np.uint8), 0, np.empty(1, np.int32), np.empty(1, np.uint32), 0, 1)


@kernel
def scan(
    text: NDArray[np.uint8],
    at: int,
    literals: NDArray[np.int32],
    ends: NDArray[np.uint32],
    earlier: int,
    limit: int,
) -> tuple[int, int, int, int, bool]:
    """Read numbers, blanks, comments and weight lines from `text[at:]`, which ends in PADDING.

    Literals go to `literals`. Each closing 0 adds to `ends` the number of literals so far,
    `earlier` ones included. Stops before any other token, or a variable above `limit`.
    Returns that position, the numbers of literals, clauses and line ends met, and whether the
    text ran out inside a comment.
    """
    end = len(text) - 16
    count = clauses = lines = 0
    while at < end:
        first = text[_u(at)]
        start = at + ((first == _MINUS) | (first == _PLUS))
        word = load_word(text, start) ^ _ZEROS
        digits = trailing_zeros(((word + _ABOVE_NINE) | word) & _HIGH_BITS) >> 3
        if digits:
            value = _decimal(word << _u(64 - 8 * digits))
            stop = start + digits
            while _ZERO <= text[_u(stop)] <= _NINE:
                value = min(10 * value + text[_u(stop)] - _ZERO, limit + 1)
                stop += 1
            after = text[_u(stop)]
            if (not _is_blank(after)) | (value > limit) | ((value == 0) & (start > at)):
                break
            literals[_u(count)] = -value if first == _MINUS else value
            count += value != 0
            ends[_u(clauses)] = earlier + count
            clauses += value == 0
            lines += (after == _LF) & (stop < end)
            at = stop if after == _CR else stop + 1
        elif _is_blank(first):
            at += 1
            lines += first == _LF or (first == _CR and (at == end or text[at] != _LF))
        elif _opens_comment(text, at):
            while text[_u(at)] != _LF and text[_u(at)] != _CR:
                at += 1
            if at == end:
                return at, count, clauses, lines, True
        else:
            break
    return at, count, clauses, lines, False


@kernel
def _is_blank(byte: int) -> bool:
    return (byte == _SPACE) | ((byte >= _TAB) & (byte <= _CR))


@kernel
def _decimal(digits: np.uint64) -> int:
    """The value of eight digits, one a byte, with the most significant in the lowest byte."""
    pairs = (digits * _u(10) + (digits >> _u(8))) & _u(0x00FF00FF00FF00FF)
    fours = (pairs * _u(100) + (pairs >> _u(16))) & _u(0x0000FFFF0000FFFF)
    return np.int64((fours * _u(10000) + (fours >> _u(32))) & _u(0xFFFFFFFF))  # type: ignore[return-value]


@kernel
def _opens_comment(text: NDArray[np.uint8], at: int) -> bool:
    """A lone `c` anywhere, any `c...` that starts a line, or a `w` (weight) line."""
    letter, alone = text[at] | _LOWER_CASE, _is_blank(text[at + 1])
    while at > 0 and _is_blank(text[at - 1]) and text[at - 1] != _LF and text[at - 1] != _CR:
        at -= 1
    leads = at == 0 or text[at - 1] == _LF or text[at - 1] == _CR
    return bool((letter == _C and (alone or leads)) or (letter == _W and alone and leads))
