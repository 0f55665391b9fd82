"""Time the workflow on many small instances, and the five features on ever larger ones."""

import argparse
import tempfile
import time
from pathlib import Path

from measure import SATSCOPE, measure, print_machine, print_row, python

# 60 families of random formulas, and a table of runtimes that depend on the family.
MANY = """
import sys, numpy as np, satscope
folder, count = sys.argv[1], int(sys.argv[2])
random = np.random.default_rng(0)
speeds = random.normal(4, 1.5, (60, 7))
with open(f"{folder}/times.csv", "w") as times:
    print("instance", *"abcdefg", sep=",", file=times)
    for i in range(count):
        family, size = i % 60, int(random.integers(150, 500))
        kind = ("random", "scale-free", "community")[family % 3]
        formula = satscope.generate(kind, variables=size, ratio=2 + family / 20, seed=i)
        satscope.write_dimacs(formula, f"{folder}/cnf/{family}/{i}.cnf")
        print(f"{i}.cnf", *np.exp(random.normal(speeds[family])).round(2), sep=",", file=times)
"""


def many(count: int, folder: Path) -> None:
    python(MANY, folder, count)
    settings = [f"instances={folder}/cnf", f"results={folder}/results", "feature_sets=structure"]
    published = [f"runtimes.published={folder}/times.csv", "runtimes.cutoff=1000"]

    def run(label: str, *arguments: str, more: tuple[str, ...] = ()) -> None:
        start = time.monotonic()
        cost = measure(*SATSCOPE, "run", *arguments, "--cores", 2, "--config", *settings, *more)
        print_row([label, f"{time.monotonic() - start:.1f}", f"{cost.peak_mb:.0f}"])

    print_row([f"{count:,} instances, two cores", "wall s", "largest process MB"], header=True)
    run("`features`", "features")
    run("nothing to do", "features")
    measure(*SATSCOPE, "generate", "random", "--output", folder / "cnf/0/added.cnf")
    run("one instance added", "features")
    run("dry run with seven solvers", "--dry-run")
    run("`classification` and `portfolio`", "classification", "portfolio", more=tuple(published))
    run("the rest, to the report", more=(*published, "evolution.checkpoints=0"))


def large(sizes: list[int], folder: Path) -> None:
    print_row(["random 3-SAT, 4 clauses a variable", "CPU s", "µs a clause", "MB"], header=True)
    for size in sizes:
        file = folder / "large.cnf"
        measure(
            *SATSCOPE, "generate", "random", "--variables", size, "--ratio", 4, "--output", file
        )
        cost = measure(*SATSCOPE, "features", "--threads", 1, file)
        seconds = cost.cpu_seconds
        print_row(
            [
                f"{size:,} variables",
                f"{seconds:.1f}",
                f"{seconds / size / 4e-6:.2f}",
                f"{cost.peak_mb:.0f}",
            ]
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--instances", type=int, default=30_000, help="0 skips this part")
    parser.add_argument("--variables", type=int, nargs="*", default=[10**5, 10**6, 10**7])
    parser.add_argument("--keep", type=Path, help="an empty folder to work in and leave behind")
    arguments = parser.parse_args()
    python("import satscope; satscope.feature_table([])")  # compile before timing
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.instances:
            many(arguments.instances, (arguments.keep or Path(scratch)).absolute())
            print()
        if arguments.variables:
            large(arguments.variables, Path(scratch))


if __name__ == "__main__":
    main()
