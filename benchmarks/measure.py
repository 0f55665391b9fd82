"""What the benchmarks share: timing whole commands, and plain copies of instances."""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path

SATSCOPE = (sys.executable, "-m", "satscope")


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_mb: float
    wall_seconds: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.cpu_seconds + other.cpu_seconds,
            max(self.peak_mb, other.peak_mb),
            self.wall_seconds + other.wall_seconds,
        )


def measure(*command: object) -> Cost:
    """Run a command to its end. Its peak starts from ours, so keep this process small."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{command[0]} ended with {process.returncode}: {errors.read()[-500:]!r}")
    return Cost(
        usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, time.perf_counter() - start
    )


def total(costs: Iterable[Cost]) -> Cost:
    return sum(costs, Cost(0, 0))


def typical(costs: Iterable[Cost]) -> Cost:
    """The median of each figure."""
    return Cost(*map(statistics.median, zip(*map(astuple, costs), strict=True)))


def python(code: str, *arguments: object) -> None:
    """Run set-up code in a process of its own, for the sake of `measure`."""
    subprocess.run([sys.executable, "-c", code, *map(str, arguments)], check=True)


def plain_copies(instances: Path, folder: Path) -> list[Path]:
    """Write every formula below `instances` uncompressed and without comments."""
    python(
        "import sys, pathlib, satscope\n"
        "from satscope.formula.files import find_formulas\n"
        "for i, file in enumerate(find_formulas(pathlib.Path(sys.argv[1]))):\n"
        "    satscope.write_dimacs(satscope.read_dimacs(file), f'{sys.argv[2]}/{i}.cnf')",
        instances,
        folder,
    )
    return sorted(folder.iterdir())


def print_machine() -> None:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(": ")[2] for line in lines if line.startswith("model name")]
    print(f"{names[0] if names else platform.machine()}, Python {platform.python_version()}\n")


def print_row(cells: Sequence[object], header: bool = False) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    if header:
        print("|---" * len(cells) + "|")
