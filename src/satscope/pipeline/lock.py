"""One run at a time in a results folder. The system drops the lock when its holder dies."""

import fcntl
import os
import platform
import time
from pathlib import Path
from typing import IO

from satscope.errors import InputError


def claim(results: Path) -> IO[str]:
    """Hold the folder for as long as the returned file is open."""
    path = results / "work" / "lock"
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a+", encoding="utf-8")
    if not _take(file, fcntl.LOCK_EX):
        time.sleep(0.2)  # `holder` takes it for an instant
        if not _take(file, fcntl.LOCK_EX):
            file.close()
            raise InputError(
                f"another run ({holder(results)}) is using {results}. Wait for it, watch it with "
                f"`satscope status {results}`, or give this run --config results=OTHER"
            )
    file.truncate(0)
    print(f"process {os.getpid()} on {platform.node()}", end="", file=file, flush=True)
    return file


def holder(results: Path) -> str | None:
    """Who is running in the folder, if anyone is."""
    path = results / "work" / "lock"
    if not path.exists():
        return None
    with path.open(encoding="utf-8") as file:
        return None if _take(file, fcntl.LOCK_SH) else file.read() or "just starting"


def _take(file: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:  # some cluster file systems have no locks, and the store is safe without
        pass
    return True
