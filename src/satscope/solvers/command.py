"""A program that the user names by a command line with placeholders, such as `minisat {cnf}`."""

import hashlib
import os
import re
import shlex
import shutil
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from satscope.errors import InputError
from satscope.settings import unknown

_PLACEHOLDER = re.compile(r"(?<!\$)\{(\w+)\}")
_SHELL_OPERATORS = {"<", ">", ">>", "2>", "2>&1", "|", "&&", ";"}


@dataclass(frozen=True)
class Command:
    """Words that name files are absolute here, since a run starts in a scratch folder."""

    words: tuple[str, ...]

    @classmethod
    def parse(cls, line: str, placeholders: Collection[str]) -> "Command":
        """Split `line` as a shell would, though none runs it. `{cnf}` goes last unless placed."""
        try:
            program, *arguments = shlex.split(line)
        except ValueError:
            raise InputError(f"'{line}' is empty or has an unclosed quotation mark") from None
        for name in sorted(set(_PLACEHOLDER.findall(line)) - set(placeholders)):
            raise InputError(unknown("placeholder", name, placeholders))
        for operator in sorted(_SHELL_OPERATORS & set(arguments)):
            raise InputError(f"no shell runs '{line}', so {operator} has no effect; use a script")
        found = shutil.which(Path(program).expanduser())
        if not found:
            raise InputError(f"'{program}' is neither an executable file nor on the PATH")
        words = [str(Path(w).absolute()) if os.path.isfile(w) else w for w in (found, *arguments)]  # noqa: PTH113
        return cls((*words, *(() if "{cnf}" in line else ("{cnf}",))))

    def takes(self, placeholder: str) -> bool:
        return any(placeholder in _PLACEHOLDER.findall(word) for word in self.words)

    def filled(self, **values: object) -> list[str]:
        return [_PLACEHOLDER.sub(lambda m: str(values[m[1]]), word) for word in self.words]

    @cached_property
    def identity(self) -> list[str]:
        """The words, with the SHA-256 of each file in place of its path."""
        return [_digest(word) if os.path.isfile(word) else word for word in self.words]  # noqa: PTH113


def _digest(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
