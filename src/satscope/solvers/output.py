"""What a solver prints, in bounded memory, and the answer in it."""

import re
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

COUNTERS = ("conflicts", "decisions", "propagations", "restarts", "flips")

_ANSWER_LINE = re.compile(rb"^(?:[sv][ \t].*|(?:UN)?SATISFIABLE\s*?)$", re.MULTILINE)
_VERDICT = re.compile(rb"^(?:s[ \t]+)?(UN)?SAT(?:ISFIABLE)?\s*?$", re.MULTILINE)
_COUNTER = re.compile(rf"^(?:c +)?({'|'.join(COUNTERS)}) *: *(\d{{1,18}})\b".encode(), re.MULTILINE)
_VERSION = re.compile(rb"^c +version:? +([ -~]{1,60})", re.MULTILINE | re.IGNORECASE)
_HEAD, _TAIL = 1 << 12, 1 << 16


@dataclass(frozen=True)
class Answer:
    """What a solver claims, before any check. `fault` says why its output makes no sense."""

    satisfiable: bool | None
    model: NDArray[np.int64] | None = None  # literals
    counters: dict[str, int] = field(default_factory=dict)
    fault: str | None = None


class Transcript:
    """The start and the end of a program's output, and all of its `s` and `v` lines."""

    def __init__(self, answer_bytes: int) -> None:
        self.room = answer_bytes + _TAIL
        self.head = self.tail = b""
        self.answer = bytearray()
        self._line = bytearray()

    def add(self, chunk: bytes) -> None:
        self.head += chunk[: _HEAD - len(self.head)]
        self.tail = (self.tail + chunk)[-_TAIL:]
        whole, line_end, rest = chunk.rpartition(b"\n")
        if line_end:
            if len(self.answer) <= self.room:
                lines = _ANSWER_LINE.findall(self._line + whole)
                self.answer += b"".join(line + b"\n" for line in lines)
            self._line.clear()
        if len(self._line) <= self.room:
            self._line += rest

    @property
    def version(self) -> str | None:
        match = _VERSION.search(self.head)
        return match[1].decode().strip() if match else None

    @property
    def last_line(self) -> str:
        text = self.tail.strip().rpartition(b"\n")[2][-200:].decode(errors="replace")
        return "".join(c for c in text if c.isprintable())

    def parse(self, exit_code: int, result_file: bytes = b"") -> Answer:
        """Read competition output, MiniSat's `result_file`, and the exit codes 10 and 20."""
        counters = {name.decode(): int(count) for name, count in _COUNTER.findall(self.tail)}
        text = bytes(self.answer) + result_file
        claims = {not prefix for prefix in _VERDICT.findall(text)}
        claims |= {10: {True}, 20: {False}}.get(exit_code, set())
        if len(claims) != 1:
            return Answer(None, None, counters, "claims both answers" if claims else None)
        if not claims.pop():
            return Answer(False, None, counters)
        if len(self.answer) > self.room or len(result_file) > self.room:
            return Answer(True, None, counters, "its model is longer than any could be")
        pattern = rb"^v[ \t](.*)"
        lines = re.findall(pattern, self.answer, re.MULTILINE) or re.findall(
            rb"^(?:v[ \t]|(?=[-\d ]))(.*)", result_file, re.MULTILINE
        )
        try:
            model = np.array(b" ".join(lines).split(), np.int64) if lines else None
        except (ValueError, OverflowError):
            return Answer(True, None, counters, "its model is not a list of literals")
        return Answer(True, model, counters)
