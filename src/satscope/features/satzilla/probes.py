"""SATzilla's groups beyond the base features. `docs/satzilla-probes.md` defines each."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from satscope.features.group import Group
from satscope.features.satzilla.diameter import eccentricities
from satscope.features.satzilla.relaxation import relaxed
from satscope.features.subject import Subject, Values
from satscope.features.summary import SPREAD, names, summarise
from satscope.formula.generators.dice import Dice
from satscope.solvers.cdcl import learning
from satscope.solvers.descents import descents
from satscope.solvers.dives import greedy_dive, random_dives
from satscope.solvers.surveys import survey

_DIAMETER = (*SPREAD, "entropy")
_QUANTILES = (*SPREAD, "q90", "q10", "q75", "q25", "q50")
_DEPTHS = {f"vars-reduced-depth-{depth}": depth for depth in (1, 4, 16, 64, 256)}
_TREE = ("lobjois-mean-depth-over-vars", "lobjois-log-num-nodes-over-vars")
_MOMENTS = {"Mean": "mean", "CoeffVariance": "coeff-variation"}
_RUN_STATISTICS = {
    "BestSolution": _MOMENTS,
    "FirstLocalMinStep": _MOMENTS | {"Median": "q50", "Q.10": "q10", "Q.90": "q90"},
    "BestAvgImprovement": _MOMENTS,
    "FirstLocalMinRatio": _MOMENTS,
}
_NEGLIGIBLE = 1e-7


def _work(subject: Subject, fixed: float, per_literal: float) -> int:
    return subject.settings.budget(fixed + per_literal * len(subject.reduced.formula.literals))


def _diameter(subject: Subject) -> Values:
    index = subject.reduced.index
    found = eccentricities(index, subject.settings.seed, _work(subject, 8e6, 12))
    estimated = len(found) < index.variables
    return summarise("DIAMETER", _DIAMETER, found + 1) | {"diameter_estimated": estimated}


def _clause_learning(subject: Subject) -> Values:
    conflicts = subject.settings.budget(2000)
    learnt = learning(subject.reduced.index, conflicts, _work(subject, 3e6, 5))
    counts = np.bincount(learnt.restarts, minlength=1)
    sizes = np.bincount(learnt.restarts, learnt.clauses.sizes, 1) / np.maximum(counts, 1)
    return summarise("cl-num", _QUANTILES, counts) | summarise("cl-size", _QUANTILES, sizes)


def _survey_propagation(subject: Subject) -> Values:
    formula, index = subject.reduced.formula, subject.reduced.index
    shares = Dice("survey", subject.settings.seed).words(formula.variables, 3) + 1.0
    start = shares[:, :2] / shares.sum(axis=1, keepdims=True)
    sweeps = max(1, _work(subject, 4e6, 15) // len(formula.literals))
    forced, converged = survey(index, start, min(sweeps, subject.settings.budget(1000)))
    low, high = np.minimum(*forced.T), np.maximum(*forced.T)
    bias = np.where(low < _NEGLIGIBLE, 1, 1 - low / np.maximum(high, _NEGLIGIBLE))
    return (
        summarise("SP-bias", _QUANTILES, bias)
        | summarise("SP-unconstraint", _QUANTILES, np.maximum(1 - low - high, 0))
        | {"sp_estimated": not converged}
    )


def _unit_propagation(subject: Subject) -> Values:
    index = subject.reduced.index
    gone, complete = greedy_dive(index, max(_DEPTHS.values()), _work(subject, 3e6, 8))
    reached = {name: min(depth, len(gone)) for name, depth in _DEPTHS.items()}
    values: Values = {name: (gone[at - 1] - at) / index.variables for name, at in reached.items()}
    return values | {"unit_estimated": not complete}


def _linear_relaxation(subject: Subject) -> Values:
    formula, budget = subject.reduced.formula, subject.settings.budget
    size = len(formula.literals)
    solution = relaxed(formula, budget(2e8 / size)) if size <= budget(100_000) else None
    if solution is None:
        return {"lp_status": "skipped"}
    optimum, vertex = solution
    slack = np.minimum(vertex, 1 - vertex).clip(0).round(9)
    return summarise("LPSLack", SPREAD, slack) | {
        "LP_OBJ": float(optimum / formula.clauses),
        "lpIntRatio": float(np.mean(slack == 0)),
    }


def _local_search(name: str, patience: float, subject: Subject) -> Values:
    index, settings = subject.reduced.index, subject.settings
    steps, work = math.ceil(patience * index.variables), _work(subject, 1.5e6, 4.5)
    runs = descents(index, name == "saps", steps, settings.seed, settings.budget(1000), work)
    gain, first_gain = runs.start - runs.best, runs.start - runs.first_minimum
    samples = (
        runs.best,
        runs.first_minimum_step,
        gain / np.maximum(runs.best_step, 1),
        np.where(gain, first_gain / np.maximum(gain, 1), 1),
    )
    values = [
        value
        for sample, statistics in zip(samples, _RUN_STATISTICS.values(), strict=True)
        for value in summarise(name, list(statistics.values()), sample).values()
    ]
    return dict(zip(_run_columns(name), values, strict=True)) | {f"{name}_estimated": True}


def _run_columns(name: str) -> tuple[str, ...]:
    return tuple(f"{name}_{what}_{how}" for what, hows in _RUN_STATISTICS.items() for how in hows)


def _search_tree(subject: Subject) -> Values:
    index, settings = subject.reduced.index, subject.settings
    depths = random_dives(index, settings.seed, settings.budget(30_000), _work(subject, 2e6, 4))
    deepest = int(depths.max())
    log_nodes = deepest + math.log2(np.ldexp(1.0, depths - deepest).mean())
    shares = float(depths.mean()) / index.variables, log_nodes / index.variables
    return {**dict(zip(_TREE, shares, strict=True)), "lobjois_estimated": True}


def _group(
    name: str,
    version: int,
    compute: Callable[[Subject], Values],
    features: tuple[str, ...],
    seeded: bool = True,
    estimates: bool = True,
) -> Group:
    details = {f"{name}_estimated": bool} if estimates else {}
    settings = ("satzilla.preprocess", "feature_effort", *(["seed"] if seeded else []))
    return Group(name, version, compute, features, details, ("reduce",), settings)


_CL = (*names("cl-num", _QUANTILES), *names("cl-size", _QUANTILES))
_SP = (*names("SP-bias", _QUANTILES), *names("SP-unconstraint", _QUANTILES))
_LP = ("LP_OBJ", *names("LPSLack", SPREAD), "lpIntRatio")

GROUPS = (
    _group("diameter", 1, _diameter, names("DIAMETER", _DIAMETER)),
    _group("cl", 1, _clause_learning, _CL, seeded=False, estimates=False),
    _group("sp", 1, _survey_propagation, _SP),
    _group("unit", 1, _unit_propagation, tuple(_DEPTHS), seeded=False),
    _group("lp", 1, _linear_relaxation, _LP, seeded=False, estimates=False),
    _group("saps", 1, partial(_local_search, "saps", 0.1), _run_columns("saps")),
    _group("gsat", 1, partial(_local_search, "gsat", 0.5), _run_columns("gsat")),
    _group("lobjois", 1, _search_tree, _TREE),
)
