"""The solvers that come with satscope: one table, over PySAT and our own local search."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
import pysat

from satscope.formula.cnf import Formula
from satscope.solvers import asat
from satscope.solvers.output import Answer


@dataclass(frozen=True)
class Builtin:
    """`load(formula, seed)` does all that is not solving, and returns the search itself."""

    load: Callable[[Formula, int], Callable[[], Answer]]
    version: str
    takes_seed: bool = False


def loaded(
    name: str, formula: Formula, options: Mapping[str, Any] | None = None, **flags: Any
) -> Any:
    """A PySAT solver that holds `formula`."""
    from pysat.solvers import Solver

    solver = Solver(name=name, **flags)
    if options:
        solver.configure(dict(options))
    add = solver.solver.add_clause
    for clause in formula:
        add(clause)
    return solver


def _load_pysat(name: str, has_counters: bool, formula: Formula, _: int) -> Callable[[], Answer]:
    if not formula.clauses:  # MapleSAT crashes without a variable
        return lambda: Answer(True, np.empty(0, np.int64))
    solver = loaded(name, formula)

    def solve() -> Answer:
        satisfiable = solver.solve()
        model = np.array(solver.get_model(), np.int64) if satisfiable else None
        return Answer(satisfiable, model, solver.accum_stats() if has_counters else {})

    return solve


def _load_asat(formula: Formula, seed: int) -> Callable[[], Answer]:
    walker = asat.Asat(formula)

    def solve() -> Answer:
        found = walker.search(seed)
        model = None if found is None else found * np.arange(len(found))
        return Answer(found is not None, model, {"flips": walker.flips})

    return solve


def _pysat(name: str, title: str, has_counters: bool = True) -> Builtin:
    return Builtin(partial(_load_pysat, name, has_counters), f"{title} (PySAT {pysat.__version__})")


BUILTIN = {
    "kissat": _pysat("kissat404", "Kissat 4.0.4", has_counters=False),
    "cadical": _pysat("cadical300", "CaDiCaL 3.0.0"),
    "glucose": _pysat("glucose42", "Glucose 4.2.1"),
    "maplesat": _pysat("maplesat", "MapleCOMSPS_LRB"),
    "minisat": _pysat("minisat22", "MiniSat 2.2"),
    "lingeling": _pysat("lingeling", "Lingeling bbc-9230380-160707"),
    "asat": Builtin(_load_asat, f"satscope ASAT {asat.VERSION}, noise {asat.NOISE}", True),
}


@cache
def warm_up() -> None:
    """Import and compile here, or every forked run would do it again."""
    for name in ("minisat", "asat"):
        BUILTIN[name].load(Formula.from_clauses([[1, 2], [-1]]), 0)()
