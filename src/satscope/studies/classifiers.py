"""Classifiers that name each row's class without having trained on that row."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from satscope.studies.settings import ClassificationSettings

T = TypeVar("T")
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Task:
    """`values` has a row a formula, NaN where unknown; `labels` numbers the classes from 0."""

    values: NDArray[np.float32]
    labels: Indices
    settings: ClassificationSettings
    seed: int
    threads: int


@dataclass(frozen=True)
class Guesses:
    labels: Indices
    validation: str


def entropy_tree(task: Task) -> Guesses:
    """The stand-in for C4.5, under leave-one-out or, above the limit, stratified folds."""
    size = len(task.labels)
    if size <= task.settings.leave_one_out_limit:
        folds, validation = np.arange(size), "leave-one-out"
    else:
        count = min(task.settings.folds, size)
        folds = stratified_folds(task.labels, count, task.seed)
        validation = f"stratified {count}-fold"

    def hold_out(fold: int) -> tuple[Indices, Indices]:
        train = np.flatnonzero(folds != fold)
        return _predict_rest(task, train, criterion="entropy", random_state=task.seed)

    guesses = np.empty_like(task.labels)
    for rows, labels in _in_threads(hold_out, range(folds.max() + 1), task.threads):
        guesses[rows] = labels
    return Guesses(guesses, validation)


def random_forest(task: Task) -> Guesses:
    """Each row gets the vote of the trees whose bootstrap sample missed it.

    A tree is dropped once it has voted: a whole forest over many classes takes gigabytes.
    """
    size = len(task.labels)

    def grow(tree: int) -> tuple[Indices, Indices]:
        random = np.random.default_rng([task.seed, tree])
        bag = random.integers(size, size=size)
        return _predict_rest(task, bag, max_features="sqrt", random_state=random.integers(2**31))

    votes = np.zeros((size, task.labels.max() + 1), np.int16)
    for rows, labels in _in_threads(grow, range(task.settings.forest_trees), task.threads):
        votes[rows, labels] += 1
    return Guesses(votes.argmax(axis=1), "out-of-bag")


def majority(task: Task) -> Guesses:
    """The largest class of the whole set, which no constant answer beats.

    Under leave-one-out it would score 0% on equal classes, and flatter every other classifier.
    """
    return Guesses(np.full_like(task.labels, np.bincount(task.labels).argmax()), "whole set")


CLASSIFIERS: dict[str, Callable[[Task], Guesses]] = {
    "tree": entropy_tree,
    "forest": random_forest,
    "majority": majority,
}


def stratified_folds(labels: Indices, count: int, seed: int) -> Indices:
    """Deal the shuffled rows of each class to the folds in turn. A class may have few rows."""
    order = np.lexsort((np.random.default_rng(seed).random(len(labels)), labels))
    return np.argsort(order) % count


def _predict_rest(task: Task, train: Indices, **options: Any) -> tuple[Indices, Indices]:
    """Fit a tree to the rows `train`. Return the other rows and its labels for them."""
    rest = np.flatnonzero(np.bincount(train, minlength=len(task.labels)) == 0)
    if not len(rest):
        return rest, rest
    # scikit-learn looks for NaN only while it checks its input.
    check = bool(np.isnan(task.values).any())
    with config_context(skip_parameter_validation=True):
        tree = DecisionTreeClassifier(**options)
        tree.fit(task.values[train], task.labels[train], check_input=check)
        return rest, tree.predict(task.values[rest], check_input=False)


def _in_threads(work: Callable[[int], T], items: Iterable[int], threads: int) -> Iterator[T]:
    with warnings.catch_warnings(), ThreadPoolExecutor(threads) as pool:
        warnings.filterwarnings("ignore", "The number of unique classes")
        yield from pool.map(work, items)
