"""Classifiers that name each row's class without having trained on that row."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

from satscope.arrays import Positions
from satscope.studies.settings import ClassificationSettings

T = TypeVar("T")

# An entropy tree costs in proportion to its columns, so a wider set gets at most this many folds.
_NARROW_COLUMNS = 10
_WIDE_FOLDS = 30


@dataclass(frozen=True)
class Task:
    """`values` has a row a formula, NaN where unknown; `labels` numbers the classes from 0."""

    values: NDArray[np.float32]
    labels: Positions
    settings: ClassificationSettings
    seed: int
    threads: int


@dataclass(frozen=True)
class Guesses:
    labels: Positions
    validation: str
    importance: NDArray[np.float64] | None = None  # a row a fold, a column a feature


def entropy_tree(task: Task) -> Guesses:
    """The stand-in for C4.5, under leave-one-out or, above the limit, stratified folds."""
    count = len(task.labels)
    if count > task.settings.leave_one_out_limit:
        count = task.settings.folds
    elif task.values.shape[1] > _NARROW_COLUMNS:
        count = max(_WIDE_FOLDS, task.settings.folds)
    folds, validation = _folds(task, count)

    def hold_out(fold: int) -> tuple[Positions, Positions]:
        tree = DecisionTreeClassifier(criterion="entropy", random_state=task.seed)
        return _predict_rest(task, np.flatnonzero(folds != fold), tree)

    guesses = np.empty_like(task.labels)
    for rows, labels in _in_threads(hold_out, range(folds.max() + 1), task.threads):
        guesses[rows] = labels
    return Guesses(guesses, validation)


def random_forest(task: Task) -> Guesses:
    """Each row gets the vote of the trees whose bootstrap sample missed it.

    A tree is dropped once it has voted: a whole forest over many classes takes gigabytes.
    """
    size = len(task.labels)

    def grow(tree: int) -> tuple[Positions, Positions]:
        random = np.random.default_rng([task.seed, tree])
        bag = random.integers(size, size=size)
        member = DecisionTreeClassifier(max_features="sqrt", random_state=random.integers(2**31))
        return _predict_rest(task, bag, member)

    votes = np.zeros((size, task.labels.max() + 1), np.int16)
    for rows, labels in _in_threads(grow, range(task.settings.forest_trees), task.threads):
        votes[rows, labels] += 1
    return Guesses(votes.argmax(axis=1), "out-of-bag")


def extra_trees(task: Task) -> Guesses:
    """Geurts' extremely randomised trees under stratified folds, grown one at a time likewise.

    A feature's importance is its share of the decrease in Gini impurity over a fold's trees.
    """
    folds, validation = _folds(task, task.settings.folds)
    votes = np.zeros((len(folds), task.labels.max() + 1), np.int16)
    decrease = np.zeros((folds.max() + 1, task.values.shape[1]))

    def grow(fold: int, tree: int) -> tuple[Positions, Positions, NDArray[np.float64]]:
        state = np.random.default_rng([task.seed, fold, tree]).integers(2**31)
        member = ExtraTreeClassifier(random_state=state)
        rows, labels = _predict_rest(task, np.flatnonzero(folds != fold), member)
        return rows, labels, member.tree_.compute_feature_importances(normalize=False)

    for fold in range(len(decrease)):
        trees = _in_threads(partial(grow, fold), range(task.settings.forest_trees), task.threads)
        for rows, labels, gained in trees:
            votes[rows, labels] += 1
            decrease[fold] += gained
    totals = decrease.sum(axis=1, keepdims=True)
    return Guesses(votes.argmax(axis=1), validation, decrease / np.where(totals > 0, totals, 1))


def majority(task: Task) -> Guesses:
    """The largest class of the whole set, which no constant answer beats.

    Under leave-one-out it would score 0% on equal classes, and flatter every other classifier.
    """
    return Guesses(np.full_like(task.labels, np.bincount(task.labels).argmax()), "whole set")


CLASSIFIERS: dict[str, Callable[[Task], Guesses]] = {
    "tree": entropy_tree,
    "forest": random_forest,
    "extra-trees": extra_trees,
    "majority": majority,
}


def stratified_folds(labels: Positions, count: int, seed: int) -> Positions:
    """Deal the shuffled rows of each class to the folds in turn. A class may have few rows."""
    order = np.lexsort((np.random.default_rng(seed).random(len(labels)), labels))
    return np.argsort(order) % count


def _folds(task: Task, count: int) -> tuple[Positions, str]:
    """Each row's fold, which depends on no feature, and the name of the validation."""
    if count >= len(task.labels):
        return np.arange(len(task.labels)), "leave-one-out"
    return stratified_folds(task.labels, count, task.seed), f"stratified {count}-fold"


def _predict_rest(
    task: Task, train: Positions, tree: DecisionTreeClassifier
) -> tuple[Positions, Positions]:
    """Fit `tree` to the rows `train`. Return the other rows and its labels for them."""
    rest = np.flatnonzero(np.bincount(train, minlength=len(task.labels)) == 0)
    if not len(rest):
        return rest, rest
    # scikit-learn looks for NaN only while it checks its input.
    check = bool(np.isnan(task.values).any())
    with config_context(skip_parameter_validation=True):
        tree.fit(task.values[train], task.labels[train], check_input=check)
        return rest, tree.predict(task.values[rest], check_input=False)


def _in_threads(work: Callable[[int], T], items: Iterable[int], threads: int) -> Iterator[T]:
    with warnings.catch_warnings(), ThreadPoolExecutor(threads) as pool:
        warnings.filterwarnings("ignore", "The number of unique classes")
        yield from pool.map(work, items)
