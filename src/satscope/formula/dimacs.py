"""Read DIMACS CNF as people really have it, and refuse what is not CNF with the line and cause."""

import codecs
import os
import re
import sys
from collections.abc import Iterator
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray
from xopen import xopen

from satscope.errors import DimacsError, InputError
from satscope.formula.cnf import MAX_VARIABLES, Formula, check_size
from satscope.formula.scanner import PADDING, scan

READER_VERSION = 1  # raise it whenever some file would be read differently
BLOCK_BYTES = 1 << 19

_LINE = re.compile(rb"[^\r\n]*")
_HEADER = re.compile(rb"p\s*cnf\s+(\d{1,99})\s+(\d{1,99})\s*(\sc(\s.*)?)?", re.IGNORECASE)
_MAXSAT = "this is weighted MaxSAT (WCNF), not CNF"
_OTHER_FORMATS = {
    rb"p\s*wcnf\b|h\s+-?\d": _MAXSAT,
    rb"[aer]\s+[\d.]+(\s|$)": "this is a quantified formula (QDIMACS), not CNF",
    rb"x\s*-?\d+(\s+-?\d+)*\s+0\s*$": "XOR lines are not CNF; encode them as clauses",
    rb"p\s*(cnf\+|knf\b)|k\s+\d": "cardinality constraints are not CNF; encode them as clauses",
}


def read_dimacs(path: str | os.PathLike[str]) -> Formula:
    """Read a plain, gz, bz2, xz, lzma or zst file; the string `-` is standard input.

    Raises `DimacsError` for a file that is not CNF, and `OSError` for one that cannot be read.
    """
    if path == "-":
        return _Parser("standard input").read(sys.stdin.fileno())
    with open(path, "rb") as file:  # noqa: PTH123
        return _Parser(os.fspath(path)).read(file.fileno())


def parse_dimacs(text: bytes) -> Formula:
    return _Parser("text").parse(
        text[at : at + BLOCK_BYTES] for at in range(0, len(text), BLOCK_BYTES)
    )


class _Parser:
    """One file's state between blocks of text."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.line = 1
        self.header: tuple[int, int] | None = None
        self.late_header_line = 0
        self.clauses_before_trailer: int | None = None
        self.literal_count = self.clause_count = 0
        self.literals: list[NDArray[np.int32]] = [np.empty(0, np.int32)]
        self.starts: list[NDArray[np.uint32]] = [np.zeros(1, np.uint32)]

    def read(self, descriptor: int) -> Formula:
        return self.parse(self._blocks(descriptor))

    def parse(self, blocks: Iterator[bytes]) -> Formula:
        rest = text = b""
        for block in blocks:
            text = rest + block
            cut = _last_break(text)
            rest = text[cut:]
            if self._feed(text, cut):
                rest = b"c " + rest
        if not text:
            self._refuse("the file is empty")
        self._feed(rest, len(rest))
        self.line -= text.endswith((b"\n", b"\r"))
        return self._finish()

    def _blocks(self, descriptor: int) -> Iterator[bytes]:
        # Opened by descriptor, the stream has no name, so xopen goes by content, not by suffix.
        with open(descriptor, "rb", closefd=False) as raw:
            legacy_lzma = raw.peek(2).startswith(b"]\0")
            with xopen(raw, "rb", threads=0, format="xz" if legacy_lzma else None) as stream:
                try:
                    block = stream.read(BLOCK_BYTES).removeprefix(codecs.BOM_UTF8)
                    while block:
                        yield block
                        block = stream.read(BLOCK_BYTES)
                except EOFError:
                    self._refuse("the compressed stream is cut off")
                except Exception as error:  # each decompressor has an error class of its own
                    if isinstance(error, MemoryError) or getattr(error, "errno", None):
                        raise
                    self._refuse(f"the compressed stream is damaged ({error})")

    def _feed(self, text: bytes, end: int) -> bool:
        """Parse `text[:end]`, and return whether it stops inside a comment."""
        text = b"".join((memoryview(text)[:end], PADDING))
        data = np.frombuffer(text, np.uint8)
        literals, ends = np.empty(end // 2 + 2, np.int32), np.empty(end // 2 + 2, np.uint32)
        at = 0
        while True:
            at, count, clauses, lines, in_comment = scan(
                data, at, literals, ends, self.literal_count, MAX_VARIABLES
            )
            self.literals.append(literals[:count].copy())
            self.starts.append(ends[:clauses].copy())
            self.literal_count += count
            self.clause_count += clauses
            self.line += lines
            self._check_size(0, self.clause_count, self.literal_count)
            if at >= end:
                return in_comment
            line = _LINE.match(text, at)[0]  # type: ignore[index]
            self._interpret(line, text[max(text.rfind(b, 0, at) for b in b"\r\n") + 1 : at])
            at += len(line)

    def _interpret(self, line: bytes, before: bytes) -> None:
        """Handle the rest of a line at which the scanner stopped."""
        token = line.split()[0]
        if token[0] in b"%\x1a":  # SATLIB's trailer, and the end-of-file mark of DOS
            self.clauses_before_trailer = self.clause_count
            return
        if not before.strip():
            if header := _HEADER.fullmatch(line):
                self._declare(int(header[1]), int(header[2]))
                return
            for pattern, cause in _OTHER_FORMATS.items():
                if re.match(pattern, line, re.IGNORECASE):
                    self._refuse(cause)
            if token.lower() == b"p":
                self._refuse(f"expected 'p cnf VARIABLES CLAUSES' but found {_quote(line)}")
        if re.fullmatch(rb"[-+]?0*[1-9]\d*", token):
            self._refuse(
                f"literal {_quote(token)} is past the limit of {MAX_VARIABLES:,} variables"
            )
        if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            self._refuse("the file is UTF-16 text; save it as ASCII or UTF-8")
        if self.header is None and self.clause_count == 0:
            self._refuse(f"not DIMACS CNF: the file starts with {_quote(before + line)}")
        self._refuse(f"expected a literal but found {_quote(token)}")

    def _declare(self, variables: int, clauses: int) -> None:
        self._check_size(variables, clauses, 0)
        if self.header and self.header != (variables, clauses):
            self._refuse(
                f"a second header, 'p cnf {variables} {clauses}', contradicts the first, "
                f"'p cnf {self.header[0]} {self.header[1]}'"
            )
        if self.header and self.clause_count:
            self.late_header_line = self.line
        self.header = (variables, clauses)

    def _finish(self) -> Formula:
        literals, starts = np.concatenate(self.literals), np.concatenate(self.starts)
        used = max(int(literals.max(initial=0)), -int(literals.min(initial=0)))
        notes: list[str] = []
        variables, declared = self.header or (used, None)
        if starts[-1] < len(literals):
            if declared is None or len(starts) > declared:
                self._refuse("the last clause has no closing 0; the file may be cut off")
            if len(starts) == declared:
                starts = np.append(starts, np.uint32(len(literals)))
                notes.append("the last clause has no closing 0")
        complete = (
            self.clauses_before_trailer if self.clauses_before_trailer is not None else declared
        )
        if complete is not None:  # zeros after the formula's end are no empty clauses
            filled = int(np.searchsorted(starts, starts[-1]))
            starts = starts[: max(complete, filled) + 1]
        found = len(starts) - 1
        if declared is None:
            if ".wcnf" in os.path.basename(self.name).lower():  # noqa: PTH119
                self._refuse(_MAXSAT)
            if not found:
                self._refuse("the file is empty but for comments and blank lines")
            notes.append("the file has no header")
        elif found != declared:
            counts = f"the header declares {declared} clauses but the file has {found}"
            if found < declared:
                self._refuse(f"{counts}; it may be cut off")
            if self.late_header_line:
                self.line = self.late_header_line
                self._refuse(f"a second formula seems to start here: {counts}")
            notes.append(counts)
        if used > variables:
            notes.append(f"the header declares {variables} variables but the file uses {used}")
        return Formula(max(used, variables), literals, starts, tuple(notes))

    def _check_size(self, variables: int, clauses: int, literals: int) -> None:
        try:
            check_size(variables, clauses, literals)
        except InputError as error:
            self._refuse(str(error))

    def _refuse(self, cause: str) -> NoReturn:
        raise DimacsError(self.name, self.line, cause) from None


def _last_break(text: bytes) -> int:
    """Where to cut a block: after its last line, or in an overlong line after its last token."""
    if cut := text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1:
        return cut
    if len(text) < BLOCK_BYTES:
        return 0
    return max(text.rfind(b" "), text.rfind(b"\t")) + 1 or len(text)


def _quote(text: bytes) -> str:
    return repr(text[:40].decode(errors="replace").strip()) + ("..." if len(text) > 40 else "")
