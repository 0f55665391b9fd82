"""Read DIMACS CNF as people really have it, and refuse what is not CNF with the line and cause."""

import bz2
import codecs
import io
import lzma
import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray
from xopen import xopen

from satscope.errors import DimacsError, InputError
from satscope.formula.cnf import MAX_VARIABLES, Formula, check_size
from satscope.formula.scanner import PADDING, scan

FilePath = str | os.PathLike[str]

READER_VERSION = 2  # raise it whenever some file would be read differently
BLOCK_BYTES = 1 << 19

_DECISIVE_BYTES = 256  # more than any header or literal, less repeated blanks and leading zeros
_LINE = re.compile(rb"[^\r\n]*")
_HEADER = re.compile(rb"p\s*cnf\s+(\d{1,99})\s+(\d{1,99})\s*(\sc|\s(c\s|%).*)?", re.IGNORECASE)
_MAXSAT = "this is weighted MaxSAT (WCNF), not CNF"
_OTHER_FORMATS = {
    rb"p\s*wcnf\b|h\s+-?\d": _MAXSAT,
    rb"[aer]\s+[\d.]+(\s|$)": "this is a quantified formula (QDIMACS), not CNF",
    rb"x\s*-?\d+(\s+-?\d+)*\s+0\s*$": "XOR lines are not CNF; encode them as clauses",
    rb"p\s*(cnf\+|knf\b)|k\s+\d": "cardinality constraints are not CNF; encode them as clauses",
}


def as_formula(source: Formula | FilePath) -> Formula:
    return source if isinstance(source, Formula) else read_dimacs(source)


def read_dimacs(path: FilePath) -> Formula:
    """Read a plain, gz, bz2, xz, lzma or zst file; the string `-` is standard input.

    Raises `DimacsError` for a file that is not CNF, and `OSError` for one that cannot be read.
    """
    if path == "-":
        return _Parser("standard input").read(sys.stdin.fileno())
    with open(path, "rb") as file:  # noqa: PTH123
        return _Parser(os.fspath(path)).read(file.fileno())


def text_blocks(path: os.PathLike[str]) -> Iterator[bytes]:
    """A file's text, unpacked and not parsed. A damaged compressed stream is a `DimacsError`."""
    with open(path, "rb") as file:  # noqa: PTH123
        yield from _Parser(os.path.basename(path)).blocks(file.fileno())  # noqa: PTH119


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
        self.line_so_far = b""  # stands for the tokens already read of an overlong line
        self.trailers: dict[int, int] = {}  # at each lone `%`: literals so far to clauses so far
        self.literal_count = self.clause_count = 0
        self.literals: list[NDArray[np.int32]] = [np.empty(0, np.int32)]
        self.starts: list[NDArray[np.uint32]] = [np.zeros(1, np.uint32)]

    def read(self, descriptor: int) -> Formula:
        return self.parse(self.blocks(descriptor))

    def parse(self, blocks: Iterator[bytes]) -> Formula:
        """Parse non-empty blocks. The result does not depend on where they are cut."""
        first = b"".join(islice(blocks, len(codecs.BOM_UTF8))).removeprefix(codecs.BOM_UTF8)
        if not first and not (first := next(blocks, b"")):
            self._refuse("the file is empty")
        rest = b""
        for block in chain([first], blocks):
            text = rest + block.replace(b"\x1a", b" ")  # the end-of-file mark of DOS
            cut = text.rfind(b"\n") + 1
            if cut := text.rfind(b"\r", cut, -1) + 1 or cut:  # a final CR may be half a CRLF
                self._feed(text, cut)
                self.line_so_far = b""
            rest = text[cut:]
            if len(rest) >= BLOCK_BYTES and not rest.endswith(b"\r"):
                rest = self._shorten(rest)
        self._feed(rest, len(rest))
        self.line -= text.endswith((b"\n", b"\r"))
        return self._finish()

    def blocks(self, descriptor: int) -> Iterator[bytes]:
        with open(descriptor, "rb", closefd=False) as raw:
            try:
                yield from _unpacked(raw)
            except EOFError:
                self._refuse("the compressed stream is cut off")
            except Exception as error:  # each decompressor has an error class of its own
                if isinstance(error, MemoryError) or getattr(error, "errno", None):
                    raise
                self._refuse(f"the compressed stream is damaged ({error})")

    def _shorten(self, part: bytes) -> bytes:
        """Parse what is certain of an unfinished line; return a few bytes to stand for the rest."""
        cut = max(part.rfind(blank) for blank in b" \t\v\f") + 1
        stop, in_comment = self._feed(part, cut, whole_lines=False)
        if in_comment:
            return b"c "
        if part[:stop].strip():
            self.line_so_far = b"... "
        rest = re.sub(rb"^([-+]?0)0+", rb"\1", re.sub(rb"\s\s+", b" ", part[stop:]))
        if len(rest) < _DECISIVE_BYTES:
            return rest
        self._feed(rest, len(rest))  # so long a rest is either refused or ends in a comment
        return b"c "

    def _feed(self, text: bytes, size: int, whole_lines: bool = True) -> tuple[int, bool]:
        """Parse `text[:size]`; without `whole_lines`, only as far as the scanner goes.

        Returns where that is, and whether the scanner ran out of text inside a comment.
        """
        text = b"".join((self.line_so_far, memoryview(text)[:size], PADDING))
        data = np.frombuffer(text, np.uint8)
        literals, ends = np.empty(size // 2 + 2, np.int32), np.empty(size // 2 + 2, np.uint32)
        at = start = len(self.line_so_far)
        last_break = 0
        while True:
            at, count, clauses, lines, in_comment = scan(
                data, at, literals, ends, self.literal_count, MAX_VARIABLES
            )
            self.line += lines
            if count or clauses:
                self.literals.append(literals[:count].copy())
                self.starts.append(ends[:clauses].copy())
                self.literal_count += count
                self.clause_count += clauses
                self._check_size(0, self.clause_count, self.literal_count)
            if at >= start + size or not whole_lines:
                return at - start, in_comment
            line = _LINE.match(text, at)[0]  # type: ignore[index]
            last_break = max(text.rfind(b"\n", last_break, at), text.rfind(b"\r", last_break, at))
            self._interpret(line, text[last_break + 1 : at])
            at = last_break = at + len(line)

    def _interpret(self, line: bytes, before: bytes) -> None:
        """Handle the rest of a line at which the scanner stopped."""
        if line.startswith(b"%"):
            if line.rstrip() == b"%" and (self.literal_count or self.clause_count):
                self.trailers.setdefault(self.literal_count, self.clause_count)
            return
        token = line.split(maxsplit=1)[0]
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
        if self.header and self.clause_count and not self.late_header_line:
            self.late_header_line = self.line
        self.header = (variables, clauses)

    def _finish(self) -> Formula:
        literals, starts = np.concatenate(self.literals), self._starts_without_trailers()
        used = max(int(literals.max(initial=0)), -int(literals.min(initial=0)))
        notes: list[str] = []
        variables, declared = self.header or (used, None)
        if starts[-1] < len(literals):
            if declared is None or len(starts) > declared:
                self._refuse("the last clause has no closing 0; the file may be cut off")
            if len(starts) == declared:
                starts = np.append(starts, np.uint32(len(literals)))
                notes.append("the last clause has no closing 0")
        if declared is not None:  # zeros after the formula's end are no empty clauses
            filled = int(np.searchsorted(starts, starts[-1]))
            starts = starts[: max(declared, filled) + 1]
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

    def _starts_without_trailers(self) -> NDArray[np.uint32]:
        """The clauses' starts, less the empty clauses between a lone `%` and the next literal."""
        starts = np.concatenate(self.starts)
        if not self.trailers:
            return starts
        literals, clauses = np.array(list(self.trailers.items()), np.uint32).T
        empty = np.flatnonzero(starts[:-1] == starts[1:])
        trailer = np.searchsorted(literals, starts[empty]).clip(max=len(literals) - 1)
        stray = (literals[trailer] == starts[empty]) & (clauses[trailer] <= empty)
        return np.delete(starts, empty[stray])

    def _check_size(self, variables: int, clauses: int, literals: int) -> None:
        try:
            check_size(variables, clauses, literals)
        except InputError as error:
            self._refuse(str(error))

    def _refuse(self, cause: str) -> NoReturn:
        raise DimacsError(self.name, self.line, cause) from None


def _unpacked(raw: io.BufferedReader) -> Iterator[bytes]:
    """The file's text in non-empty blocks. Its first bytes tell the compression, not its name."""
    magic = raw.peek(6)
    if magic.startswith(b"BZh"):
        yield from _streams(raw, bz2.BZ2Decompressor)
    elif magic.startswith((b"\xfd7zXZ\0", b"]\0")):
        yield from _streams(raw, lzma.LZMADecompressor)
    else:
        pzstd = magic.startswith(b"P*M\x18")  # a skippable frame, which xopen does not know
        with xopen(raw, "rb", threads=0, format="zst" if pzstd else None) as stream:
            yield from iter(partial(stream.read, BLOCK_BYTES), b"")


def _streams(
    raw: io.BufferedReader, new: Callable[[], bz2.BZ2Decompressor | lzma.LZMADecompressor]
) -> Iterator[bytes]:
    """Unpack streams in a row. `bz2.open` and `lzma.open` take a damaged later one for the end."""
    stream = new()
    for data in iter(partial(raw.read, BLOCK_BYTES), b""):
        while data or not (stream.eof or stream.needs_input):
            if stream.eof:
                if not (data := data.lstrip(b"\0")):  # padding between streams
                    break
                stream = new()
            if block := stream.decompress(data, BLOCK_BYTES):
                yield block
            data = stream.unused_data
    if not stream.eof:
        raise EOFError


def _quote(text: bytes) -> str:
    return repr(text[:40].decode(errors="replace").strip()) + ("..." if len(text) > 40 else "")
