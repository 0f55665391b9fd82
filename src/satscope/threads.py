"""Share one computation among threads. Kernels run without the GIL, so threads suffice.

A caller may cut its work by the number of threads, but its results must not depend on the cut.
"""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from typing import Any, TypeVar

from satscope.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_SPREADING = 1 << 20  # array entries


class _Own(threading.local):
    pool: ThreadPoolExecutor | None = None
    size = 1
    borrowed = 0.0  # CPU seconds that other threads have spent for this one


_own = _Own()


@contextmanager
def crew(size: int) -> Iterator[ThreadPoolExecutor]:
    """A pool whose idle threads help with whatever its tasks `spread`."""

    if size < 1:
        raise InputError(f"threads must be at least 1, not {size}")

    def join() -> None:
        _own.pool, _own.size = pool, size

    pool = ThreadPoolExecutor(size, initializer=join)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def crew_size() -> int:
    return _own.size


def cpu_seconds() -> float:
    """This thread's CPU time, with that of the help that it has had."""
    return time.thread_time() + _own.borrowed


def spread(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`map`, with help from the idle threads of this thread's crew.

    The caller takes the first item. Put the longest there, since a caller that waits helps nobody.
    """
    if not _own.pool or min(_own.size, len(items)) < 2:
        return list(map(work, items))
    results: list[Any] = [None] * len(items)
    waiting = iter(range(1, len(items)))

    def take_part(*own: int) -> float:
        start = cpu_seconds()
        for place in chain(own, waiting):
            results[place] = work(items[place])
        return cpu_seconds() - start

    helpers = [_own.pool.submit(take_part) for _ in range(min(_own.size, len(items)) - 1)]
    try:
        take_part(0)
    finally:
        started = [helper for helper in helpers if not helper.cancel()]
    _own.borrowed += sum(helper.result() for helper in started)
    return results


def with_crew(size: int, work: Callable[[], Result]) -> Result:
    if size == 1:
        return work()
    with crew(size) as pool:
        return pool.submit(work).result()
