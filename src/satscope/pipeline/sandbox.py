"""A child process that serves calls under limits which its parent enforces."""

import multiprocessing
import signal
import time
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Self

import psutil

from satscope.pipeline.settings import Limits
from satscope.solvers.processes import die_with_parent
from satscope.tables.store import Result

_POLL_SECONDS = 0.02
_FAULTS = (signal.SIGSEGV, signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)


class Sandbox:
    """Runs `serve(*arguments)` in one forked child, which is replaced after a call that kills it.

    `prepare` runs once, before the first fork and outside the limits.
    """

    def __init__(self, serve: Callable[..., Result], prepare: Callable[[], None]) -> None:
        self._serve = serve
        self._prepare: Callable[[], None] | None = prepare
        self._child: tuple[BaseProcess, Connection] | None = None
        self._cpu_used = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def call(self, limits: Limits, waiting: float, *arguments: Any) -> Result:
        """`waiting` is how many seconds the call may spend waiting for processes of its own."""
        process, pipe = self._child or self._start()
        deadline = time.monotonic() + 10 * (limits.cpu_seconds + waiting) + 60
        try:
            pipe.send(arguments)
            while not pipe.poll(_POLL_SECONDS):
                if excess := self._excess(psutil.Process(process.pid), limits, deadline):
                    self._stop()
                    return excess
            result, self._cpu_used = pipe.recv()
        except (EOFError, ConnectionError, psutil.NoSuchProcess):
            process.join()
            self._stop()
            return _death(process.exitcode or 0)
        return result  # type: ignore[no-any-return]

    def _excess(self, child: psutil.Process, limits: Limits, deadline: float) -> Result | None:
        if child.memory_info().rss > limits.memory_mb << 20:
            message = f"needs over {limits.memory_mb} MB; raise limits.memory_mb"
            return Result("memout", message, exceeded={"memory_mb": limits.memory_mb})
        if sum(child.cpu_times()[:2]) - self._cpu_used > limits.cpu_seconds:
            message = f"needs over {limits.cpu_seconds:g} CPU seconds; raise limits.cpu_seconds"
            return Result("timeout", message, exceeded={"cpu_seconds": limits.cpu_seconds})
        if time.monotonic() > deadline:
            return Result("failed", "stalled without using its CPU time")
        return None

    def _start(self) -> tuple[BaseProcess, Connection]:
        if self._prepare:
            self._prepare()
            self._prepare = None
        ours, theirs = multiprocessing.Pipe()
        process = multiprocessing.get_context("fork").Process(
            target=self._loop, args=(ours, theirs)
        )
        process.start()
        theirs.close()
        self._child, self._cpu_used = (process, ours), 0.0
        return self._child

    def _stop(self) -> None:
        if self._child:
            (process, pipe), self._child = self._child, None
            process.kill()
            process.join()
            pipe.close()

    def _loop(self, parents_end: Connection, pipe: Connection) -> None:
        parents_end.close()
        die_with_parent()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        try:
            while True:
                pipe.send((self._attempt(pipe.recv()), time.process_time()))
        except (EOFError, ConnectionError):
            return

    def _attempt(self, arguments: tuple[Any, ...]) -> Result:
        try:
            return self._serve(*arguments)
        except MemoryError as error:
            return Result("failed", f"the machine is out of memory ({error})")
        except OSError as error:
            return Result("failed", error.strerror or str(error))
        except Exception as error:
            traceback.print_exc()
            return Result("crash", f"{type(error).__name__}: {error}")


def _death(code: int) -> Result:
    cause = signal.Signals(-code).name if code < 0 else f"exit code {code}"
    if -code in _FAULTS:
        return Result("crash", f"crashed with {cause}")
    return Result("failed", f"was stopped from outside ({cause}), perhaps for want of memory")
