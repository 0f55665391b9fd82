"""Time `satscope features` beside GraphFeatSAT 2.2 on the same work, start-up included."""

import argparse
import tempfile
from pathlib import Path

from measure import (
    SATSCOPE,
    measure,
    plain_copies,
    print_machine,
    print_row,
    python,
    total,
    typical,
)

SAME_WORK = ("-1", "-3", "-4", "-5", "-M", "6")
RUNS = 5  # of satscope, whose runs are short and so noisy

# 4 clauses a variable. Each takes its three variables from a window placed at random.
THREE_SAT = """
import sys, numpy as np, satscope
path, n, window = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
random = np.random.default_rng(0)
chosen = (random.integers(n, size=(4 * n, 1)) + random.integers(window, size=(4 * n, 3))) % n + 1
literals = chosen * random.choice([-1, 1], chosen.shape)
satscope.write_dimacs(satscope.Formula.from_lengths(literals, np.full(4 * n, 3), n), path)
"""


def compare(label: str, files: list[Path], binary: Path) -> None:
    command = (*SATSCOPE, "features", "--format", "csv", *files, "--threads")
    ours, shared = (typical(measure(*command, n) for _ in range(RUNS)) for n in (1, 2))
    theirs = total(measure(binary, *SAME_WORK, file) for file in files)
    print_row(
        [
            label,
            f"{ours.cpu_seconds:.2f}",
            f"{theirs.cpu_seconds:.1f}",
            f"{theirs.cpu_seconds / ours.cpu_seconds:.1f}",
            f"{ours.peak_mb:.0f}",
            f"{theirs.peak_mb:.0f}",
            f"{ours.wall_seconds / shared.wall_seconds:.2f}",
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="GraphFeatSAT's features_v")
    parser.add_argument("--instances", type=Path, help="a folder of CNF files")
    parser.add_argument("--variables", type=int, nargs="*", default=[1_000_000])
    arguments = parser.parse_args()
    binary = arguments.binary.resolve()
    python("import satscope; satscope.feature_table([])")  # compile before timing
    print_machine()
    columns = ["satscope CPU s", "GraphFeatSAT CPU s", "ratio", "satscope MB", "GraphFeatSAT MB"]
    print_row(["input", *columns, "gain of a second thread"], header=True)
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.instances:
            files = plain_copies(arguments.instances, Path(scratch))
            compare(f"{len(files)} files", files, binary)
        for variables in arguments.variables:
            for kind, window in (("random", variables), ("local", 100)):
                python(THREE_SAT, file := Path(scratch, "generated.cnf"), variables, window)
                compare(f"{kind} 3-SAT, {variables:,} variables", [file], binary)


if __name__ == "__main__":
    main()
