"""Rule learning on public tables, and the suffix rule beside its formulation for Z3.

python benchmarks/rules.py TABLES [--z3 PYTHON] [--limit SECONDS] [--shuffles N]

TABLES holds the files named below. PYTHON is that of an environment with z3-solver.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import SATSCOPE, print_machine, print_row

TABLES = {
    "knuth-table2.csv": "f",
    "tic-tac-toe.tsv": "target",
    "monk1.tsv": "target",
    "mushroom.csv": "Poisonous/Edible",
}
VERBS = "english-past-tense.tsv"
LENGTH = 2

# An integer from 0 to 25 for each letter of the suffix, a Boolean for each pair that says whether
# it fits, and z3.Optimize to maximise their sum.
Z3 = """
import json, sys, time, z3
start, length = time.perf_counter(), int(sys.argv[2])
pairs = [line.split("\\t") for line in open(sys.argv[1], encoding="utf-8").read().splitlines()[1:]]
letters, fits = z3.IntVector("letter", length), z3.BoolVector("fits", len(pairs))
search = z3.Optimize()
search.add([z3.And(0 <= letter, letter < 26) for letter in letters])
for fit, (stem, form) in zip(fits, pairs):
    shape = [len(form) == len(stem) + length, *(form[i : i + 1] == c for i, c in enumerate(stem))]
    ending = [letter == ord(c) - ord("a") for letter, c in zip(letters[::-1], form[::-1])]
    search.add(fit == z3.And(shape + ending))
total = z3.Sum([z3.If(fit, 1, 0) for fit in fits])
search.maximize(total)
assert search.check() == z3.sat
model = search.model()
suffix = "".join(chr(ord("a") + model[letter].as_long()) for letter in letters)
matches, seconds = model.evaluate(total).as_long(), time.perf_counter() - start
print(json.dumps([{"suffix": suffix, "matches": matches, "seconds": seconds}]))
"""

# Timed as Z3 is: in a new process, from after the imports, and with the reading of the file.
OURS = """
import json, sys, time
from satscope import learn_suffix
start = time.perf_counter()
learn_suffix(sys.argv[1], int(sys.argv[2]))
print(json.dumps([{"seconds": time.perf_counter() - start}]))
"""


def timed(*command: object, limit: float | None = None) -> tuple[dict[str, object], float]:
    """The row that a command prints, and the seconds of its whole process."""
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, check=True, timeout=limit)
    return json.loads(done.stdout)[0], time.perf_counter() - start


def exact_fits(folder: Path) -> None:
    keys = ["terms", "literals", "correct", "rows", "optimal"]
    print_row(["table", *keys, "command, s"], header=True)
    for name, label in TABLES.items():
        row, seconds = timed(
            *SATSCOPE, "learn", "dnf", folder / name, "--label", label, "--format", "json"
        )
        print_row([name, *(row[key] for key in keys), f"{seconds:.2f}"])


def breast_cancer(shuffles: int) -> None:
    from sklearn.datasets import load_breast_cancer
    from sklearn.model_selection import StratifiedKFold, cross_validate

    from satscope import DnfClassifier

    X, y = load_breast_cancer(return_X_y=True)
    heads = ["median accuracy", "mean accuracy", "median literals", "most literals", "a fit, s"]
    print_row(["classifier", "seed of the folds", *heads], header=True)
    for model in (DnfClassifier(), DnfClassifier(penalty=1), DnfClassifier(smoothing=0)):
        for seed in range(shuffles):
            folds = StratifiedKFold(10, shuffle=True, random_state=seed)
            result = cross_validate(model, X, y, cv=folds, return_estimator=True)
            scores, sizes = result["test_score"], [m.n_literals_ for m in result["estimator"]]
            accuracies = (f"{statistics.median(scores):.1%}", f"{scores.mean():.1%}")
            seconds = f"{result['fit_time'].mean():.1f}"
            print_row([model, seed, *accuracies, statistics.median(sizes), max(sizes), seconds])


def suffixes(verbs: Path, z3: Path | None, limit: float) -> None:
    """On ever more rows, spread evenly over the file, until Z3 first runs out of time."""
    header, *lines = verbs.read_text(encoding="utf-8").splitlines(keepends=True)
    heads = ["answer", "function, s", "command, s", "Z3's answer", "Z3, s", "its process, s"]
    print_row(["rows", *heads, "ratio without start-up", "ratio of processes"], header=True)
    for size in [*(n for n in (250 << k for k in range(10)) if n < len(lines)), len(lines)]:
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "verbs.tsv")
            rows = (lines[at * len(lines) // size] for at in range(size))
            file.write_text(header + "".join(rows), encoding="utf-8")
            call = timed(sys.executable, "-c", OURS, file, LENGTH)[0]["seconds"]
            ours, command = timed(
                *SATSCOPE, "learn", "suffix", file, "--length", LENGTH, "--format", "json"
            )
            rival = [""] * 5
            try:
                if z3:
                    row, process = timed(z3, "-c", Z3, file, LENGTH, limit=limit)
                    times = (f"{row['seconds']:.2f}", f"{process:.2f}")
                    ratios = (f"{row['seconds'] / call:,.0f}", f"{process / command:,.0f}")
                    rival = [_answer(row), *times, *ratios]
            except subprocess.TimeoutExpired:
                z3, rival[0] = None, f"none in {limit:g} s"
            print_row([f"{size:,}", _answer(ours), f"{call:.4f}", f"{command:.2f}", *rival])


def _answer(row: dict[str, object]) -> str:
    return f"{row['suffix']} for {row['matches']:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tables", type=Path)
    parser.add_argument("--z3", type=Path, metavar="PYTHON")
    parser.add_argument("--limit", type=float, default=300, help="seconds for each run of Z3")
    parser.add_argument("--shuffles", type=int, default=10, help="of the breast-cancer folds")
    arguments = parser.parse_args()
    print_machine()
    exact_fits(arguments.tables)
    print()
    breast_cancer(arguments.shuffles)
    print()
    suffixes(arguments.tables / VERBS, arguments.z3, arguments.limit)


if __name__ == "__main__":
    main()
