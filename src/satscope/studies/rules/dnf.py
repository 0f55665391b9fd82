"""Learn a rule in disjunctive normal form from labelled columns."""

import math
import time
from dataclasses import dataclass, replace

import numpy as np

from satscope.errors import InputError
from satscope.studies.rules.conditions import Bools, Columns, Condition, between, conditions_of
from satscope.studies.rules.effort import Effort
from satscope.studies.rules.problem import Problem
from satscope.studies.rules.search import LITERALS, Search
from satscope.studies.rules.settings import DnfSettings

DNF_COLUMNS = {
    "formula": str,
    **dict.fromkeys(("terms", "literals", "correct", "rows"), int),
    "optimal": bool,
}
_MAX_CELLS = 1 << 30  # rows times conditions

Terms = tuple[tuple[Condition, ...], ...]


@dataclass(frozen=True)
class Rule:
    """It holds where all the conditions of some term do. `correct` of its `rows` fit it.

    `proved` counts the claims that are proved over the conditions that it could use, of three: the
    best fit, the fewest terms, the fewest literals. Columns in `thinned` had more than `splits`.
    """

    conditions: Terms
    correct: int
    rows: int
    proved: int
    thinned: tuple[str, ...]

    @property
    def formula(self) -> str:
        texts = [" and ".join(map(str, term)) or "true" for term in self.conditions]
        brackets = [len(term) > 1 and self.terms > 1 for term in self.conditions]
        parts = (f"({text})" if b else text for text, b in zip(texts, brackets, strict=True))
        return " or ".join(parts) or "false"

    @property
    def terms(self) -> int:
        return len(self.conditions)

    @property
    def literals(self) -> int:
        return sum(map(len, self.conditions))

    @property
    def optimal(self) -> bool:
        return self.proved > LITERALS and not self.thinned

    def holds(self, columns: Columns) -> Bools:
        return _holds(self.conditions, columns)

    def row(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in DNF_COLUMNS}

    def verdict(self) -> str:
        """What is proved, in a sentence."""
        if self.optimal:
            return "Proved optimal."
        proved = (
            "Not proved: another rule may fit better.",
            "No rule fits better, but one with fewer terms may fit as well.",
            "No rule fits better or as well with fewer terms; one may have fewer literals.",
            "No rule is better.",
        )[self.proved]
        limit = f" The limit on splits left out conditions on {', '.join(self.thinned)}."
        return proved + limit * bool(self.thinned)


def learn_rule(columns: Columns, labels: Bools, settings: DnfSettings) -> Rule:
    """The best rule for where `labels` is true that the settings' limits allow finding."""
    problem, conditions, thinned = binarised(columns, labels, settings)
    effort = Effort(
        math.inf if settings.conflicts is None else settings.conflicts,
        time.monotonic() + settings.seconds,
    )
    search = Search(problem, settings, effort)
    search.guess()
    search.run()
    numbered = sorted(map(sorted, search.best), key=lambda term: (len(term), term))
    terms = _centred(tuple(tuple(conditions[at] for at in term) for term in numbered), columns)
    correct = int((_holds(terms, columns) == labels).sum())
    return Rule(terms, correct, len(labels), sum(map(search.proved, range(3))), thinned)


def binarised(
    columns: Columns, labels: Bools, settings: DnfSettings
) -> tuple[Problem, list[Condition], tuple[str, ...]]:
    """The problem, what its conditions mean, and the columns that lost some to `splits`."""
    found = {name: conditions_of(name, c, labels, settings.splits) for name, c in columns.items()}
    conditions = [condition for some, _ in found.values() for condition in some]
    if len(conditions) * len(labels) > _MAX_CELLS:
        raise InputError(
            f"{len(labels):,} rows by {len(conditions):,} conditions is too large; "
            "lower the splits, or leave out rows or columns"
        )
    holds = np.empty((len(conditions), len(labels)), np.bool_)
    for at, condition in enumerate(conditions):
        holds[at] = condition.holds(columns)
    sizes = tuple(len(some) for some, _ in found.values())
    thinned = tuple(name for name, (_, lost) in found.items() if lost)
    return Problem.of(holds, labels, sizes, settings.penalty), conditions, thinned


def _holds(terms: Terms, columns: Columns) -> Bools:
    result = np.zeros(len(next(iter(columns.values()))), np.bool_)
    for term in terms:
        result |= np.all([condition.holds(columns) for condition in term], axis=0)
    return result


def _centred(terms: Terms, columns: Columns) -> Terms:
    """Move each threshold to the middle of the range in which it changes no row's answer."""
    covering = sum(_holds((term,), columns).astype(np.int64) for term in terms)
    centred = []
    for term in terms:
        covering = covering - _holds((term,), columns)
        for at, condition in enumerate(term):
            if condition.test in ("<=", ">"):
                decided = (covering == 0) & _holds((term[:at] + term[at + 1 :],), columns)
                cells = columns[condition.column][decided]
                below, above = cells[cells <= condition.value], cells[cells > condition.value]
                if len(below) and len(above):
                    value = between(float(below.max()), float(above.min()))
                    term = (*term[:at], replace(condition, value=value), *term[at + 1 :])
        centred.append(term)
        covering = covering + _holds((term,), columns)
    return tuple(centred)
