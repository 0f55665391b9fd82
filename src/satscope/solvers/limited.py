"""Run a program, or a function in a fork, under CPU, wall-clock and memory limits.

Each run gets a supervisor process in a session of its own. It adopts whatever the run leaves
orphaned, counts it, and kills it all when the run ends or the caller dies.
"""

import multiprocessing
import os
import resource
import select
import selectors
import shutil
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import psutil

from satscope.solvers.output import Transcript
from satscope.solvers.processes import Descendants, adopt_orphans, die_with_parent
from satscope.solvers.settings import RunLimits

# A process's peak memory starts from its parent's size, so a small shell starts the program. It
# waits for a line, by when the shell has gone and the supervisor has adopted it.
_LAUNCHER = 'exec 3<&0; (read -r _ <&3 && exec "$@" 3<&-) & echo $!'
_SHORTEST_POLL, _LONGEST_POLL = 0.01, 0.1
_GRACE_SECONDS = 5


@dataclass(frozen=True)
class Ending:
    """`exceeded` names the limit that stopped the run. A negative `exit_code` is a signal."""

    exit_code: int
    exceeded: str | None
    starved: bool  # it hit the wall-clock limit while it still had work to do
    cpu_seconds: float
    wall_seconds: float
    peak_mb: float
    result: Any  # a program's `Transcript`, or what a function returned, if it did


def run_program(
    command: Sequence[str],
    limits: RunLimits,
    folder: Path,
    answer_bytes: int = 0,
    interrupts: bool = False,
) -> Ending:
    """Run `command` in a scratch `folder`, which goes if the caller dies.

    `answer_bytes` is how much its `s` and `v` lines may hold. With `interrupts`, a program that is
    out of CPU time gets SIGINT and a moment to end by itself.
    """
    start = partial(_Program, command, limits, folder, answer_bytes, interrupts)
    return _supervised(start, limits, folder)


def run_function(load: Callable[[], Callable[[], Any]], limits: RunLimits) -> Ending:
    """In a fork, call `load`, and then time and limit the function that it returns."""
    return _supervised(partial(_Function, load), limits)


class _Job:
    pid: int
    stream: int  # readable when `read` has work
    started: float | None = None
    cpu_before = 0.0
    bytes_before = 0
    interrupts = False
    timed: tuple[float, float] | None = None  # CPU and wall time, if the job takes them itself
    result: Any = None

    def read(self) -> bool:
        """Take in what the job has sent; return whether more may come."""
        raise NotImplementedError


class _Program(_Job):
    def __init__(
        self,
        command: Sequence[str],
        limits: RunLimits,
        folder: Path,
        answer_bytes: int,
        interrupts: bool,
    ) -> None:
        self.interrupts = interrupts
        backstop = int(limits.cpu_seconds) + 10  # in case the supervisor itself is killed
        ceiling = resource.getrlimit(resource.RLIMIT_CPU)[1]
        self.shell = subprocess.Popen(
            ["/bin/sh", "-c", _LAUNCHER, "sh", *command],
            bufsize=0,
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert self.shell.stdin and self.shell.stdout
        self.pid, self.stream = int(self.shell.stdout.readline()), self.shell.stdout.fileno()
        self.shell.wait()
        if ceiling == resource.RLIM_INFINITY:
            resource.prlimit(self.pid, resource.RLIMIT_CPU, (backstop, backstop))
        self.result = Transcript(answer_bytes)
        self.started = time.monotonic()
        self.shell.stdin.write(b"\n")

    def read(self) -> bool:
        chunk = os.read(self.stream, 1 << 16)
        self.result.add(chunk or b"\n")
        return bool(chunk)


class _Function(_Job):
    def __init__(self, load: Callable[[], Callable[[], Any]]) -> None:
        self.bytes_before = psutil.Process().memory_info().rss
        self.pipe, writer = multiprocessing.Pipe(duplex=False)
        self.stream = self.pipe.fileno()
        self.pid = _fork(partial(self._work, load, writer))
        writer.close()

    @staticmethod
    def _work(load: Callable[[], Callable[[], Any]], pipe: Connection) -> None:
        die_with_parent()
        work = load()
        pipe.send(time.process_time())
        cpu, wall = time.process_time(), time.monotonic()
        result = work()
        pipe.send(((time.process_time() - cpu, time.monotonic() - wall), result))

    def read(self) -> bool:
        try:
            if self.started is None:
                self.cpu_before, self.started = self.pipe.recv(), time.monotonic()
            else:
                self.timed, self.result = self.pipe.recv()
        except (EOFError, OSError):
            return False
        return True


def _supervised(
    start: Callable[[], _Job], limits: RunLimits, scratch: Path | None = None
) -> Ending:
    ours, theirs = multiprocessing.Pipe()

    def supervise() -> None:
        ours.close()
        os.setsid()
        adopt_orphans()
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
        tree = Descendants()
        try:
            ending = _watch(start(), tree, limits, theirs)
        except BaseException:
            tree.kill()
            if scratch:
                shutil.rmtree(scratch, ignore_errors=True)
            raise
        theirs.send(ending)

    pid = _fork(supervise)
    theirs.close()
    try:
        return ours.recv()  # type: ignore[no-any-return]
    except EOFError:
        raise OSError("the process that supervised the run was stopped") from None
    finally:
        ours.close()
        os.waitpid(pid, 0)


def _watch(job: _Job, tree: Descendants, limits: RunLimits, caller: Connection) -> Ending:
    woken, wake = os.pipe()
    os.set_blocking(wake, False)
    signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    events = selectors.DefaultSelector()
    for source in (caller.fileno(), woken, job.stream):
        events.register(source, selectors.EVENT_READ)

    def used(cpu: float) -> dict[str, float]:
        running = job.started is not None
        times = (cpu - job.cpu_before, time.monotonic() - (job.started or 0)) if running else (0, 0)
        cpu, wall = job.timed or times
        peak = max(0, tree.peak_bytes - job.bytes_before) / 2**20
        return {"memory_mb": peak, "cpu_seconds": cpu, "wall_seconds": wall}

    def excess(usage: dict[str, float]) -> str | None:
        return next((name for name in usage if usage[name] >= getattr(limits, name)), None)

    exceeded, interval = None, _SHORTEST_POLL
    due = time.monotonic() + interval
    while not exceeded and tree.reap() and job.pid not in tree.exit_codes:
        for key, _ in events.select(due - time.monotonic()):
            if key.fd == caller.fileno():
                sys.exit(1)
            elif key.fd == woken:
                os.read(woken, 1 << 12)
            elif not job.read():
                events.unregister(job.stream)
        if time.monotonic() >= due:
            usage = used(tree.sample())
            exceeded = excess(usage)
            left = limits.cpu_seconds - usage["cpu_seconds"]
            interval = max(_SHORTEST_POLL, min(2 * interval, _LONGEST_POLL, left))
            due = time.monotonic() + interval
    if job.interrupts and exceeded == "cpu_seconds" and job.pid not in tree.exit_codes:
        os.kill(job.pid, signal.SIGINT)
        due = time.monotonic() + _GRACE_SECONDS
        while select.select([job.stream], [], [], max(0, due - time.monotonic()))[0]:
            if not job.read() or time.monotonic() > due:
                break
    tree.kill()
    while job.read():
        pass
    usage = used(tree.reaped_cpu)
    exceeded = exceeded or excess(usage)
    return Ending(
        tree.exit_codes[job.pid],
        exceeded,
        exceeded == "wall_seconds" and tree.runnable,
        max(0.0, usage["cpu_seconds"]),
        usage["wall_seconds"],
        usage["memory_mb"],
        job.result,
    )


def _fork(work: Callable[[], None]) -> int:
    if pid := os.fork():
        return pid
    code = 1
    try:
        work()
        code = 0
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(code)
