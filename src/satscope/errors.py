"""The errors that are the user's to fix. The command line prints them without a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, setting or argument cannot be used; the message names it and the cause."""


class DimacsError(InputError):
    """A file is not a CNF formula that satscope can read."""

    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = file, line, cause

    def __str__(self) -> str:
        return f"{self.file}: line {self.line}: {self.cause}"


@contextmanager
def reported() -> Iterator[None]:
    """End the program with exit code 2 and just the message, unless the fault is satscope's."""
    try:
        yield
    except (InputError, OSError, MemoryError) as error:
        print(f"satscope: {_message(error)}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror and error.filename and not error.filename2:
        return f"{error.filename}: {error.strerror.lower()}"
    return str(error) or "out of memory"
