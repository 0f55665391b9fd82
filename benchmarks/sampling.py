"""Measure the cluster survey: its uniformity, its sizes and its speed, and its peers'.

Whole-formula enumeration is off throughout. Times are CPU times in this process, after warm-up.
"""

import argparse
import json
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

import numpy as np
from measure import print_machine, print_row

import satscope
from satscope.solvers.asat import Asat
from satscope.studies.landscape.clusters import Landscape

GANAK = """
import json, sys, pyganak
counter = pyganak.Counter()
for clause in json.load(sys.stdin):
    counter.add_clause(clause)
print(counter.count())
"""
UNIGEN = """
import json, sys, time, pyunigen
clauses, start, drawn = json.load(sys.stdin), time.process_time(), 0
while drawn < int(sys.argv[1]):  # it slows down when asked for more than 100 at once
    sampler = pyunigen.Sampler(seed=drawn + 1)
    for clause in clauses:
        sampler.add_clause(clause)
    drawn += len(sampler.sample(num=100)[2])
print(drawn / (time.process_time() - start))
"""


def satisfiable(variables: int, ratio: float) -> Iterator[satscope.Formula]:
    """By seed from 100 on, the formulas on which ASAT finds a model within 5 million steps."""
    for seed in count(100):
        formula = satscope.generate("random", variables=variables, ratio=ratio, seed=seed)
        if Asat(formula).search(0, 5_000_000) is not None:
            yield formula


def surveyed(formula: satscope.Formula, **settings: int) -> Landscape:
    return satscope.survey_clusters(formula, enumeration_limit=0, **settings)


def timed_samples(formula: satscope.Formula, samples: int) -> tuple[float, str]:
    start = time.process_time()
    landscape = surveyed(formula)
    landscape.sample(samples)
    return time.process_time() - start, landscape.status


def ask(
    python: Path, code: str, formula: satscope.Formula, limit: int, *words: str
) -> float | None:
    try:
        output = subprocess.check_output(
            [python, "-c", code, *words], input=json.dumps(list(formula)), text=True, timeout=limit
        )
    except subprocess.TimeoutExpired:
        return None
    return float(output.split()[-1])


def reduced_chi_square(samples: np.ndarray, solutions: int) -> float:
    counts = np.unique(np.packbits(samples, axis=1), axis=0, return_counts=True)[1]
    expected = len(samples) / solutions
    return ((np.square(counts) / expected).sum() - len(samples)) / (solutions - 1)


def accuracy(_: argparse.Namespace) -> None:
    exact = (satscope.survey_clusters(formula) for formula in satisfiable(50, 4.0))
    suitable = (each for each in exact if 100 <= round(np.exp(each.log_count)) <= 5000)
    scores, errors = [], []
    for truth in islice(suitable, 50):
        solutions, asat = round(np.exp(truth.log_count)), Asat(truth.formula)
        estimated = surveyed(truth.formula, flood_limit=0)
        samples = [each.sample(10 * solutions) for each in (surveyed(truth.formula), estimated)]
        samples.append(np.array([asat.search(seed)[1:] > 0 for seed in range(10 * solutions)]))
        scores.append([reduced_chi_square(each, solutions) for each in samples])
        sizes = {
            m.tobytes(): cluster.log_size for cluster in truth.clusters for m in cluster.members
        }
        errors += [np.expm1(c.log_size - sizes[c.members[0].tobytes()]) for c in estimated.clusters]
    print_row(["50 formulas, N = 50, ratio 4.0", "median χ²/df", "worst"], header=True)
    for name, each in zip(
        ("survey", "survey, all sizes estimated", "ASAT"), np.array(scores).T, strict=True
    ):
        print_row([name, f"{np.median(each):.2f}", f"{each.max():.2f}"])
    print(f"\n{np.mean(np.abs(errors) <= 0.1):.1%} of {len(errors)} estimated sizes are within 10%")


def speed(arguments: argparse.Namespace) -> None:
    print_row(["N", "ratio", "median s", "longest s", "complete"], header=True)
    for variables in arguments.variables:
        for ratio in (3.0, 3.3, 3.6, 3.9, 4.2):
            chosen = islice(satisfiable(variables, ratio), arguments.formulas)
            seconds, statuses = zip(
                *(timed_samples(formula, 500) for formula in chosen), strict=True
            )
            complete = f"{statuses.count('complete')} of {len(statuses)}"
            print_row(
                [variables, ratio, f"{np.median(seconds):.1f}", f"{max(seconds):.1f}", complete]
            )


def ganak(arguments: argparse.Namespace) -> None:
    print_row(["N", "ratio", "answered", "our total over Ganak's count"], header=True)
    for variables, ratio in ((100, 3.3), (100, 3.6), (114, 3.8), (128, 3.9), (128, 4.2)):
        shares = [
            np.exp(surveyed(formula, flood_limit=0).log_count) / total
            for formula in islice(satisfiable(variables, ratio), arguments.formulas)
            if (total := ask(arguments.peers, GANAK, formula, arguments.limit))
        ]
        spread = f"{min(shares):.3f} to {max(shares):.3f}" if shares else ""
        print_row([variables, ratio, f"{len(shares)} of {arguments.formulas}", spread])


def unigen(arguments: argparse.Namespace) -> None:
    print_row(["N", "ratio", "our samples a second", "UniGen's", "ratio"], header=True)
    for variables, ratio in ((50, 4.0), (100, 4.0)):
        formula = next(satisfiable(variables, ratio))
        ours = 10_000 / timed_samples(formula, 10_000)[0]
        theirs = ask(arguments.peers, UNIGEN, formula, arguments.limit, str(arguments.samples))
        shown = [f"{theirs:,.0f}", f"{ours / theirs:,.0f}"] if theirs else ["timed out", ""]
        print_row([variables, ratio, f"{ours:,.0f}", *shown])


def probsat(arguments: argparse.Namespace) -> None:
    formula = satscope.generate("random", variables=2048, ratio=4.4)  # so that neither stops early
    with tempfile.NamedTemporaryFile(suffix=".cnf") as file:
        satscope.write_dimacs(formula, file.name)
        command = [arguments.probsat, "--runs", "1", "--maxflips", "20000000", file.name, "1"]
        output = subprocess.run(command, capture_output=True, text=True).stdout
    theirs = float(re.findall(r"flips/sec\s*:\s*(\d+)", output)[0])
    asat, start = Asat(formula), time.process_time()
    asat.search(0, 40_000_000)
    ours = asat.flips / (time.process_time() - start)
    print(f"Flips a second: ASAT {ours:,.0f}, probSAT {theirs:,.0f}, {ours / theirs:.1f} to 1")


def main() -> None:
    parts = {part.__name__: part for part in (accuracy, speed, ganak, unigen, probsat)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--peers", type=Path, help="a Python that has pyganak and pyunigen")
    parser.add_argument("--probsat", type=Path, help="probSAT's binary")
    parser.add_argument("--variables", type=int, nargs="+", default=[144, 256])
    parser.add_argument("--formulas", type=int, default=5, help="for each size and ratio")
    parser.add_argument("--samples", type=int, default=10_000, help="that UniGen draws")
    parser.add_argument("--limit", type=int, default=300, help="seconds for a call of a peer")
    arguments = parser.parse_args()
    timed_samples(next(satisfiable(50, 3.6)), 10)
    print_machine()
    for part in arguments.parts:
        parts[part](arguments)
        print()


if __name__ == "__main__":
    main()
