"""Time each command, Python function and per-instance target on ordinary and awkward formulas."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import SATSCOPE, print_machine, print_row, python

# All are easy to satisfy, so that the times are satscope's own and not a solver's.
SHAPES = """
import sys, numpy as np, satscope
random = np.random.default_rng(0)
def signed(rows):
    literals = rows * random.choice([-1, 1], rows.shape)
    return satscope.Formula.from_lengths(literals, np.full(len(rows), rows.shape[1]))
formulas = {
    "tiny": satscope.generate("random", variables=20, ratio=3),
    "large": satscope.generate("community", variables=400_000, ratio=2.5, communities=1000),
    "long": signed(np.array([random.choice(20_000, 5000, replace=False) + 1 for _ in range(600)])),
    "wide": signed(np.array([random.choice(20_000, 400, replace=False) + 1 for _ in range(2000)])),
    "hub": signed(np.column_stack((np.ones(10**6, int), random.integers(2, 10**6, (10**6, 2))))),
    "components": signed(np.arange(1, 2 * 10**6 + 1).reshape(-1, 2)),
}
for name, formula in formulas.items():
    satscope.write_dimacs(formula, f"{sys.argv[1]}/{name}/a.cnf")
"""
NAMES = ("tiny", "large", "long", "wide", "hub", "components")
COMMANDS = (
    "features --threads 1",
    "features --threads 1 --set all",
    "inspect --output page.html",
    "solve",
    "decompose",
    "decompose --complete",
    "sample",
    "clusters",
)
FUNCTIONS = ("extract_features(F)", "cover_curves(F)", "evolution_table(F)", "run_solver(F)")
TARGETS = ("features", "covers", "evolution", "decomposition")


def seconds(command: list[object], limit: float, folder: Path) -> str:
    """Wall-clock seconds, start-up included. A star marks an input that was refused."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(list(map(str, command)), cwd=folder, start_new_session=True, **quiet)
    try:
        code = process.wait(limit)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        return f"over {limit:g}"
    return f"{time.perf_counter() - start:.1f}" + {1: " failed", 2: "*"}.get(code, "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a real instance")
    parser.add_argument("--model", type=Path, help="a tuning.model, for `tune`")
    parser.add_argument("--limit", type=float, default=60, help="seconds for each cell")
    parser.add_argument("--only", default="", help="the rows with this in their name")
    arguments = parser.parse_args()
    tune = ("tune", "--model", arguments.model.resolve()) if arguments.model else None
    rows = {
        **{f"`{c}`": lambda file, c=c: [*SATSCOPE, *c.split(), file] for c in COMMANDS},
        **({"`tune`": lambda file: [*SATSCOPE, *tune, file]} if tune else {}),
        **{
            f"`{call}`": lambda file, call=call: [
                *(sys.executable, "-c", f"import sys, satscope; F = sys.argv[1]; satscope.{call}"),
                file,
            ]
            for call in FUNCTIONS
        },
        **{
            f"target `{target}`": lambda file, target=target: [
                *(*SATSCOPE, "run", "--cores", 2, target, "--config"),
                *(f"instances={file.parent}", f"results={target}-{file.parent.name}"),
            ]
            for target in TARGETS
        },
    }
    print_machine()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python(SHAPES, folder)
        (real := folder / "real" / arguments.file.name).parent.mkdir()
        real.write_bytes(arguments.file.read_bytes())
        files = [folder / shape / "a.cnf" for shape in NAMES]
        files.insert(1, real)
        print_row(["", *(file.parent.name for file in files)], header=True)
        for label, command in rows.items():
            if arguments.only in label:
                with tempfile.TemporaryDirectory() as other:  # compiles what the row needs
                    seconds(command(files[0]), 600, Path(other))
                print_row([label, *(seconds(command(f), arguments.limit, folder) for f in files)])


if __name__ == "__main__":
    main()
