"""Messages and progress bars, on standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def tracked(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Yield `items`. On a terminal, work that lasts over half a second gets a progress bar."""
    remaining, start = iter(items), time.monotonic()
    for done, item in enumerate(remaining, 1):
        yield item
        if done < total and time.monotonic() - start > 0.5 and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import track

            console = Console(stderr=True)
            yield from track(
                remaining, label, total=total, completed=done, console=console, transient=True
            )
