"""Time `satscope solve` with a model beside the single best solver, on unseen instances.

The model learns from a finished demonstration run, and solves the demonstration of another seed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import SATSCOPE, measure, print_machine, print_row, python

GENERATE = """
import sys, satscope
from satscope.pipeline.demonstration import demonstration_set
for demo in demonstration_set(int(sys.argv[2])):
    satscope.write_dimacs(demo.build(), f"{sys.argv[1]}/{demo.name}")
"""
SINGLE_BEST = """
import sys, pandas
scores = pandas.read_parquet(f"{sys.argv[1]}/tables/portfolio.parquet")
print(scores.solver[scores.role == "single best"].iloc[0])
"""
ONE_SOLVER = """
import sys, satscope
run = satscope.run_solver(sys.argv[1], sys.argv[2], cpu_seconds=float(sys.argv[3]))
sys.exit({"sat": 10, "unsat": 20}.get(run.status, 0))
"""


def timed(*command: object) -> tuple[float, int]:
    start = time.monotonic()
    code = subprocess.run(list(map(str, command)), stdout=subprocess.DEVNULL).returncode
    return time.monotonic() - start, code


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the results folder of a demonstration run")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=float, default=10, help="seconds an instance")
    arguments = parser.parse_args()
    command = [sys.executable, "-c", SINGLE_BEST, arguments.results]
    best, limit = subprocess.check_output(command, text=True).strip(), arguments.limit
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model")
        measure(*SATSCOPE, "select", "train", arguments.results, "--output", model)
        python(GENERATE, scratch, arguments.seed)
        files = sorted(Path(scratch).glob("*/*.cnf"))
        timed(*SATSCOPE, "solve", files[0], "--model", model)  # compile before timing
        runs = [
            (
                timed(*SATSCOPE, "solve", file, "--model", model, "--time-limit", limit),
                timed(sys.executable, "-c", ONE_SOLVER, file, best, limit),
            )
            for file in files
        ]
    if any({ours, theirs} == {10, 20} for (_, ours), (_, theirs) in runs):
        sys.exit("the two disagree on an answer")
    print_row(["", f"solved of {len(files)}", "mean wall s", "median wall s"], header=True)
    for name, results in zip(("`satscope solve`", best), zip(*runs, strict=True), strict=True):
        seconds = sorted(wall for wall, _ in results)
        solved = sum(code in (10, 20) for _, code in results)
        print_row(
            [name, solved, f"{sum(seconds) / len(files):.2f}", f"{seconds[len(files) // 2]:.2f}"]
        )


if __name__ == "__main__":
    main()
