"""Time the whole `graph` set beside networkx on the paper's eleven features, start-up included."""

import argparse
import itertools
import resource
import signal
import sys
import tempfile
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
    """Leave `file.done` behind if networkx finishes within the CPU limit."""
    signal.signal(signal.SIGXCPU, lambda *_: sys.exit())
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, resource.RLIM_INFINITY))
    file.with_suffix(".done").write_text(str(paper_features(file)))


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
    print_row(["networkx", "files", "satscope CPU s", "networkx CPU s", "ratio"], header=True)
    with tempfile.TemporaryDirectory() as scratch:
        files = plain_copies(arguments.instances, Path(scratch))[:: arguments.every]
        rival = (sys.executable, __file__, "--networkx", "--limit", arguments.limit)
        costs = {file: measure(*rival, file) for file in files}
        for label, done, bound in (("finished", True, ""), ("stopped at the limit", False, "> ")):
            if chosen := [file for file in files if file.with_suffix(".done").exists() == done]:
                ours = measure(*SATSCOPE, "features", "--set", "graph", "--threads", 1, *chosen)
                theirs = total(costs[file] for file in chosen).cpu_seconds
                ratio = f"{bound}{theirs / ours.cpu_seconds:.0f}"
                cells = [f"{ours.cpu_seconds:.2f}", f"{bound}{theirs:.1f}", ratio]
                print_row([label, len(chosen), *cells])


if __name__ == "__main__":
    main()
