"""Time the whole `graph` set beside networkx on the paper's eleven features.

Work is the CPU time of reading and measuring. A whole run adds start-up: once for satscope, and
once a file for networkx.
"""

import argparse
import importlib
import itertools
import json
import resource
import signal
import sys
import tempfile
import time
from pathlib import Path

from measure import SATSCOPE, measure, plain_copies, print_machine, print_row, python, total


def paper_features(file: Path) -> list[float]:
    import networkx as nx
    from networkx.algorithms import bipartite

    def redundancy(graph: nx.Graph) -> float:
        values = bipartite.node_redundancy(graph, [n for n in graph if len(graph[n]) > 1])
        return sum(values.values()) / max(len(values), 1)

    clauses = [set(map(int, line.split()[:-1])) for line in file.read_text().splitlines()[1:]]
    vig, cvig, cig = nx.Graph(), nx.Graph(), nx.empty_graph(len(clauses))
    holders: dict[int, list[int]] = {}
    for number, clause in enumerate(clauses):
        variables = {abs(literal) for literal in clause}
        vig.add_nodes_from(variables)
        vig.add_edges_from(itertools.combinations(variables, 2))
        cvig.add_edges_from((-1 - number, variable) for variable in variables)
        for literal in clause:
            cig.add_edges_from((number, other) for other in holders.get(-literal, ()))
        for literal in clause:
            holders.setdefault(literal, []).append(number)
    parts = (vig.subgraph(part).copy() for part in nx.connected_components(vig))
    return [
        max(nx.diameter(part, usebounds=True) for part in parts),
        nx.average_clustering(vig),
        nx.average_clustering(cig),
        bipartite.average_clustering(cvig),
        *(redundancy(graph) for graph in (vig, cvig)),
        *(len(nx.maximal_independent_set(graph, seed=0)) for graph in (vig, cig, cvig)),
        *(len(nx.community.louvain_communities(graph, seed=0)) for graph in (vig, cvig)),
    ]


def run_networkx(file: Path, seconds: int) -> None:
    """Write the seconds of work to `file.done`, if networkx finishes within the CPU limit."""
    importlib.import_module("networkx")
    signal.signal(signal.SIGXCPU, lambda *_: sys.exit())
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, resource.RLIM_INFINITY))
    start = time.process_time()
    paper_features(file)
    file.with_suffix(".done").write_text(str(time.process_time() - start))


def run_satscope(files: list[Path], table: Path) -> tuple[float, float]:
    """The CPU seconds of the work and of the whole run."""
    options = ("--set", "graph", "--threads", 1, "--details", "--format", "json", "--output", table)
    whole = measure(*SATSCOPE, "features", *options, *files).cpu_seconds
    rows = json.loads(table.read_text())
    return sum(row[name] for row in rows for name in row if name.endswith("_seconds")), whole


def compare(label: str, timed: str, ours: float, theirs: float, bound: str = "") -> None:
    print_row([label, timed, f"{ours:.2f}", f"{bound}{theirs:.1f}", f"{bound}{theirs / ours:.0f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instances", type=Path, help="a folder of CNF files")
    parser.add_argument("--every", type=int, default=1, help="take every Nth file")
    parser.add_argument("--limit", type=int, default=60, help="networkx's CPU seconds a file")
    parser.add_argument("--networkx", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.networkx:
        run_networkx(arguments.instances, arguments.limit)
        return
    python("import satscope; satscope.feature_table([], 'graph')")  # compile before timing
    print_machine()
    print_row(["files", "timed", "satscope CPU s", "networkx CPU s", "ratio"], header=True)
    with tempfile.TemporaryDirectory() as scratch:
        files = plain_copies(arguments.instances, Path(scratch))[:: arguments.every]
        rival = (sys.executable, __file__, "--networkx", "--limit", arguments.limit)
        costs = {file: measure(*rival, file) for file in files}
        table = Path(scratch, "features.json")
        if done := [file for file in files if file.with_suffix(".done").exists()]:
            work, whole = run_satscope(done, table)
            label = f"{len(done)} that networkx finishes"
            theirs = sum(float(file.with_suffix(".done").read_text()) for file in done)
            compare(label, "work", work, theirs)
            compare(label, "whole run", whole, total(costs[file] for file in done).cpu_seconds)
        if rest := [file for file in files if file not in done]:
            theirs = total(costs[file] for file in rest).cpu_seconds
            compare(f"{len(rest)} others", "whole run", run_satscope(rest, table)[1], theirs, "> ")


if __name__ == "__main__":
    main()
