"""Short rules over the structure features: for each family, and for when a solver wins."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from satscope.progress import tracked
from satscope.studies.classifiers import stratified_folds
from satscope.studies.families import population_of
from satscope.studies.feature_sets import THE_FIVE
from satscope.studies.intervals import paired_gain, wilson
from satscope.studies.results import Results
from satscope.studies.rules.conditions import Bools
from satscope.studies.rules.dnf import Rule, learn_rule
from satscope.studies.rules.settings import DnfSettings, RulesSettings
from satscope.studies.selection.contest import contest_of


@dataclass(frozen=True)
class StructureRules(Results):
    """The study's tables; `docs/rules.md` gives their columns."""

    rules: pd.DataFrame
    rules_skipped: pd.DataFrame


@dataclass(frozen=True)
class _Question:
    kind: str  # family, fastest or duel
    subject: str
    formulas: pd.DataFrame  # one row for all copies of a formula, in order of hash
    labels: Bools
    rival: str | None = None

    def row(self) -> dict[str, object]:
        names = {"question": self.kind, "subject": self.subject, "rival": self.rival}
        return {**names, "cases": self.labels.sum()}


def structure_rules(
    features: pd.DataFrame, runtimes: pd.DataFrame, settings: RulesSettings, seed: int = 0
) -> StructureRules:
    """The result depends on neither the order of the rows nor the speed of the machine."""
    if not set(THE_FIVE.columns) <= set(features.columns):
        return StructureRules.of()
    asked, skipped = [], []
    for questions in (_families(features), _solvers(features, runtimes)):
        room = settings.max_questions
        for question in sorted(questions, key=lambda q: (q.kind != "duel", -q.labels.sum())):
            if min(question.labels.sum(), (~question.labels).sum()) < settings.min_cases:
                skipped.append(question.row() | {"reason": "min_cases"})
            elif room:
                asked.append(question)
                room -= 1
            else:
                skipped.append(question.row() | {"reason": "max_questions"})
    answers = [_answer(q, settings, seed) for q in tracked(asked, len(asked), "Learning rules")]
    return StructureRules.of(rules=pd.DataFrame(answers), rules_skipped=pd.DataFrame(skipped))


def _families(features: pd.DataFrame) -> Iterator[_Question]:
    instances = population_of(features, min_family_size=1).instances
    formulas = instances[instances["counted"]]
    numbers, names = pd.factorize(formulas["family"], sort=True)
    for number, name in enumerate(names):
        yield _Question("family", name, formulas, numbers == number)


def _solvers(features: pd.DataFrame, runtimes: pd.DataFrame) -> Iterator[_Question]:
    """Formulas on which the solvers in question all tie say nothing, and are left out."""
    contest = contest_of(features, runtimes)
    if contest.instances.empty or len(contest.solvers) < 2:
        return
    times = contest.runs.par(10)
    decided = np.ptp(times, axis=1) > 0
    wins = (times == times.min(axis=1, keepdims=True))[decided]
    if len(contest.solvers) > 2:
        formulas = contest.formulas[decided]
        for at, solver in enumerate(contest.solvers):
            yield _Question("fastest", solver, formulas, wins[:, at])
    first, second = np.argsort(-wins.sum(axis=0), kind="stable")[:2]
    differ = times[:, first] != times[:, second]
    faster = (times[:, second] < times[:, first])[differ]
    rival = contest.solvers[first]
    yield _Question("duel", contest.solvers[second], contest.formulas[differ], faster, rival)


def _answer(question: _Question, settings: RulesSettings, seed: int) -> dict[str, object]:
    """The rule from all formulas, and how rules learnt in the same way do on held-out ones."""
    labels = question.labels
    columns = dict(zip(THE_FIVE.columns, THE_FIVE.values(question.formulas).T, strict=True))

    def learn(rows: Bools) -> Rule:
        rarer = min(labels[rows].sum(), (~labels[rows]).sum())
        search = DnfSettings(
            **settings.pick(["terms", "splits", "kicks", "conflicts"]),
            penalty=math.ceil(settings.penalty_share * rarer),
            seed=seed,
        )
        return learn_rule({name: c[rows] for name, c in columns.items()}, labels[rows], search)

    folds = stratified_folds(labels.astype(np.intp), settings.folds, seed)
    guesses = np.empty_like(labels)
    for fold in np.unique(folds):
        guesses[folds == fold] = learn(folds != fold).holds(columns)[folds == fold]
    right, constant = guesses == labels, labels == (labels.mean() > 0.5)
    rule = learn(np.ones_like(labels))
    return {
        **question.row(),
        **rule.row(),
        "formulas": rule.rows,
        "folds": folds.max() + 1,
        "accuracy": right.mean(),
        **dict(zip(("accuracy_low", "accuracy_high"), wilson(right), strict=True)),
        "baseline": constant.mean(),
        "gain": right.mean() - constant.mean(),
        **dict(zip(("gain_low", "gain_high"), paired_gain(right, constant), strict=True)),
        "precision": labels[guesses].mean() if guesses.any() else None,
        "recall": guesses[labels].mean(),
    }
