"""The descendants of this process: what they use together, and how to be rid of them all."""

import ctypes
import os
import signal
import sys
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36


def die_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def adopt_orphans() -> None:
    """Become the parent of every descendant that loses its own, so that none can slip away."""
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def _prctl(option: int, value: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)


@dataclass
class Descendants:
    """Accounts for all of this process's children, so it must have no others."""

    exit_codes: dict[int, int] = field(default_factory=dict)
    reaped_cpu: float = 0.0
    peak_bytes: int = 0
    runnable: bool = False

    def sample(self) -> float:
        """Update the peak of their summed memory, and return their CPU time so far."""
        cpu, resident, self.runnable = self.reaped_cpu, 0, False
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error), process.oneshot():
                cpu += sum(process.cpu_times()[:4])
                resident += process.memory_info().rss
                self.runnable |= process.status() == psutil.STATUS_RUNNING
        self.peak_bytes = max(self.peak_bytes, resident)
        return cpu

    def reap(self) -> bool:
        """Collect the children that have ended, and return whether any is left."""
        while True:
            try:
                pid, status, usage = os.wait4(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if not pid:
                return True
            self.exit_codes[pid] = os.waitstatus_to_exitcode(status)
            self.reaped_cpu += usage.ru_utime + usage.ru_stime
            unit = 1 if sys.platform == "darwin" else 1024
            self.peak_bytes = max(self.peak_bytes, usage.ru_maxrss * unit)

    def kill(self) -> None:
        while self.reap():
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    process.kill()
            os.sched_yield()
