"""Time `satscope decompose` on the paper's benchmarks, recount its results, and check --complete.

With --scale, time the loop on generated formulas of growing size instead.
"""

import argparse
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measure import print_machine, print_row

import satscope
from satscope import Formula
from satscope.formula.files import find_formulas

NAMED = (*(f"bmc-ibm-{n}.*" for n in (1, 2, 7, 13)), "aim-200-*", "lran/*")


def recount(formula: Formula, literals: list[int]) -> float:
    true = set(literals)
    return sum(not true.isdisjoint(clause) for clause in formula) / formula.clauses


def time_named(files: list[Path]) -> None:
    satscope.decompose(files[0])  # start-up: imports and kernels
    heads = ["file", "wall s with reading", "loop CPU s", "clusters", "satisfied"]
    print_row([*heads, "without unit propagation"], header=True)
    for file in (file for pattern in NAMED for file in files if file.match(pattern)):
        start = time.perf_counter()
        formula = satscope.read_dimacs(file)
        found = satscope.decompose(formula)
        times = [f"{seconds:.4f}" for seconds in (time.perf_counter() - start, found.seconds)]
        both = found, satscope.decompose(formula, unit_propagation=False)
        shares = [f"{recount(formula, each.assignment):.2%}" for each in both]
        print_row([file.name, *times, found.clusters, *shares])
    ibm = [satscope.read_dimacs(file) for file in files if file.match("bmc-ibm/*")]
    shares = [recount(formula, satscope.decompose(formula).assignment) for formula in ibm]
    print(f"\nLowest of the {len(ibm)} files in bmc-ibm: {min(shares, default=np.nan):.2%}")


def check_complete(files: list[Path], wanted: int, seconds: float) -> None:
    """In a seeded random order, until both have answered `wanted` files. The loop's own models
    do not count, since they never reach the solver."""
    answers: Counter[str] = Counter()
    for file in random.Random(0).sample(files, len(files)):
        if answers.total() == wanted:
            break
        formula = satscope.read_dimacs(file)
        expected = satscope.run_solver(formula, "cadical", cpu_seconds=seconds).status
        if expected not in ("sat", "unsat"):
            continue
        found = satscope.decompose(formula, complete=True, seconds=5 * seconds)
        if found.status == "unknown" or not found.loop_unsatisfied:
            continue
        if found.status != expected or (found.model and recount(formula, found.model) < 1):
            sys.exit(f"{file}: CaDiCaL says {expected}, and --complete {found.status}")
        answers[found.status] += 1
    print(f"--complete agrees with CaDiCaL on all {answers.total()} files: {dict(answers)}")


def shapes(variables: int) -> dict[str, Callable[[], Formula]]:
    rng = np.random.default_rng(0)

    def signed(numbers: np.ndarray) -> Formula:
        literals = numbers * rng.choice((-1, 1), numbers.shape)
        return Formula.from_lengths(literals, np.full(len(numbers), numbers.shape[1]), variables)

    def drawn(clauses: int, length: int) -> np.ndarray:
        return rng.integers(1, variables + 1, (clauses, length))

    pairs = np.arange(1, variables + 1).reshape(-1, 2)
    return {
        "random 3-SAT, ratio 4.2": lambda: signed(drawn(variables * 42 // 10, 3)),
        "a variable in every clause": lambda: signed(np.insert(drawn(4 * variables, 2), 0, 1, 1)),
        "10 clauses of every variable": lambda: signed(np.tile(pairs.ravel(), (10, 1))),
        "clauses of 400 variables": lambda: signed(drawn(variables // 40, 400)),
        "components of two variables": lambda: signed(np.repeat(pairs, 3, axis=0)),
        "components of one variable": lambda: signed(pairs.reshape(-1, 1)),
    }


def time_scale() -> None:
    sizes = (10**4, 10**5, 10**6)
    print_row(["CPU s by variables", *(f"{size:,}" for size in sizes)], header=True)
    for name in shapes(2):
        times = (satscope.decompose(shapes(size)[name]()).seconds for size in sizes)
        print_row([name, *(f"{seconds:.3f}" for seconds in times)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    work = parser.add_mutually_exclusive_group(required=True)
    work.add_argument("corpus", type=Path, nargs="?", help="holds bmc-ibm/, aim/, lran/ and more")
    work.add_argument("--scale", action="store_true")
    parser.add_argument("--files", type=int, default=100, help="how many to check --complete on")
    parser.add_argument("--limit", type=float, default=0.5, help="CaDiCaL's CPU seconds a file")
    arguments = parser.parse_args()
    print_machine()
    if arguments.scale:
        time_scale()
    else:
        files = sorted(find_formulas(arguments.corpus))
        time_named(files)
        check_complete(files, arguments.files, arguments.limit)


if __name__ == "__main__":
    main()
