"""Time the `satzilla-base` set beside the SATzilla 2024 extractor, both without preprocessing."""

import argparse
import tempfile
from pathlib import Path

from measure import SATSCOPE, measure, plain_copies, print_machine, print_row, python

# The extractor stops the clause graph at its group timeout, so its time is a lower bound.
THEIRS = """
import sys, satzilla_features
satzilla_features.extract_features_from_path(
    sys.argv[1], groups=["base"], preprocess_timeout=0, group_timeout=int(sys.argv[2])
)
"""


def clause_count(file: Path) -> int:
    with file.open() as lines:
        return int(lines.readline().split()[3])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=Path, help="a Python that has the package `satzilla`")
    parser.add_argument("instances", type=Path, help="a folder of CNF files")
    parser.add_argument("--min-clauses", type=int, default=100_000)
    parser.add_argument("--timeout", type=int, default=180, help="the extractor's, a group")
    arguments = parser.parse_args()
    python("import satscope; satscope.feature_table([], 'satzilla-base')")  # compile first
    print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        files = plain_copies(arguments.instances, Path(scratch))
        files = [file for file in files if clause_count(file) >= arguments.min_clauses]
        ours = measure(*SATSCOPE, "features", "--set", "satzilla-base", "--threads", 1, *files)
        theirs = [
            measure(arguments.python, "-c", THEIRS, file, arguments.timeout).cpu_seconds
            for file in files
        ]
    print_row(["files", "satscope CPU s", "SATzilla CPU s", "its timeouts", "ratio"], header=True)
    timeouts, ratio = sum(s >= arguments.timeout for s in theirs), sum(theirs) / ours.cpu_seconds
    print_row(
        [len(files), f"{ours.cpu_seconds:.1f}", f"{sum(theirs):.0f}", timeouts, f"{ratio:.0f}"]
    )


if __name__ == "__main__":
    main()
