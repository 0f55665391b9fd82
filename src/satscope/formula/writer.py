"""A formula as text: DIMACS files, and the GBD hash, which is a digest of the same text."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from xopen import xopen

from satscope.atomic import replacing
from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.kernel import kernel, store_word, trailing_zeros

_LF, _SPACE, _MINUS, _ZERO = b"\n -0"


def write_dimacs(
    formula: Formula, target: str | os.PathLike[str] | BinaryIO, comments: Sequence[str] = ()
) -> None:
    """Write to a binary stream, or atomically to a path, compressed as its suffix says."""
    if isinstance(target, str | os.PathLike):
        if Path(target).suffix == ".lzma":
            raise InputError(f"{target}: the legacy lzma format is only read; write .xz instead")
        with replacing(Path(target)) as scratch, xopen(scratch, "wb", threads=0) as stream:
            write_dimacs(formula, stream, comments)
        return
    lines = [f"c {line}\n" for comment in comments for line in comment.splitlines()]
    lines.append(f"p cnf {formula.variables} {formula.clauses}\n")
    target.write("".join(lines).encode(errors="backslashreplace"))
    write_clauses(formula, target)


def write_clauses(formula: Formula, stream: BinaryIO) -> None:
    for block in _text(formula, _LF):
        stream.write(block)


def gbd_hash(formula: Formula) -> str:
    """The Global Benchmark Database's identifier: the MD5 of the literals and closing zeros."""
    digest, separator = hashlib.md5(usedforsecurity=False), b""
    for block in _text(formula, _SPACE):
        digest.update(separator)
        digest.update(block[:-1])
        separator = b" "
    return digest.hexdigest()


def _text(formula: Formula, clause_end: int) -> Iterator[memoryview]:
    """The clauses as blocks of text, each valid until the next is asked for."""
    buffer = np.empty(1 << 17, np.uint8)
    clause = position = 0
    while clause < formula.clauses:
        size, clause, position = _format(
            formula.literals, formula.starts, clause, position, clause_end, buffer
        )
        yield buffer.data[:size]


@kernel
def _format(
    literals: NDArray[np.int32],
    starts: NDArray[np.uint32],
    clause: int,
    position: int,
    clause_end: int,
    text: NDArray[np.uint8],
) -> tuple[int, int, int]:
    """Fill `text` from `literals[position]` in `clause` on; return its size and where to resume."""
    size, room = 0, len(text) - 32
    while clause < len(starts) - 1 and size < room:
        stop = starts[np.uint64(clause + 1)]
        while position < stop:
            if size >= room:
                return size, clause, position
            literal = literals[np.uint64(position)]
            position += 1
            text[np.uint64(size)] = _MINUS
            size += literal < 0
            value = abs(literal)
            if value < 10**8:
                word = _digits(value)
                skipped = trailing_zeros(word) >> 3
            else:
                text[size] = _ZERO + value // 10**8
                size += 1
                word, skipped = _digits(value % 10**8), 0
            store_word(text, size, (word | 0x3030303030303030) >> (8 * skipped))
            size += 9 - skipped
            text[np.uint64(size - 1)] = _SPACE
        store_word(text, size, _ZERO | clause_end << 8)
        size += 2
        clause += 1
    return size, clause, position


@kernel
def _digits(value: int) -> int:
    """The eight decimal digits of `value`, one a byte, the most significant in the lowest."""
    high = (value * 109951163) >> 40
    word = high | (value - 10000 * high) << 32
    high = (word * 10486 >> 20) & 0x0000007F0000007F
    word = high | (word - 100 * high) << 16
    high = (word * 103 >> 10) & 0x000F000F000F000F
    return high | (word - 10 * high) << 8
