"""Do the features tell the families apart? Table 1 of "The Fractal Dimension of SAT Formulas"."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from satscope.progress import tracked
from satscope.studies.classifiers import CLASSIFIERS, Guesses, Indices, Task
from satscope.studies.families import population_of
from satscope.studies.intervals import paired_gain, wilson
from satscope.studies.settings import ClassificationSettings
from satscope.tables.parquet import typed
from satscope.tables.schema import SCHEMAS


@dataclass(frozen=True)
class Model:
    """A classifier on some columns of the features. `role` is main, baseline or subset."""

    feature_set: str
    columns: tuple[str, ...]
    classifier: str
    role: str


def tree_and_forest(feature_set: str, columns: Sequence[str], role: str = "main") -> list[Model]:
    return [Model(feature_set, tuple(columns), name, role) for name in ("tree", "forest")]


_FIVE = ("alpha", "modularity", "dim_vig", "dim_cvig", "clause_variable_ratio")
PAPER_MODELS = (
    *tree_and_forest("structure", _FIVE),
    *(
        Model("+".join(subset), subset, "tree", "subset")
        for size in range(1, len(_FIVE))
        for subset in combinations(_FIVE, size)
    ),
)
_SIZE = {
    model.classifier: model
    for model in tree_and_forest("size", ("variables", "clauses"), "baseline")
}
_BASELINES = (*_SIZE.values(), Model("none", (), "majority", "baseline"))
_DEFAULTS = ClassificationSettings()
_MODEL_KEY = ["feature_set", "classifier"]


@dataclass(frozen=True)
class Classification:
    """The study's tables; `docs/classification.md` gives their columns."""

    classification: pd.DataFrame
    predictions: pd.DataFrame
    confusion: pd.DataFrame
    families: pd.DataFrame

    def tables(self) -> dict[str, pd.DataFrame]:
        return dict(vars(self))


def classify_families(
    features: pd.DataFrame,
    settings: ClassificationSettings = _DEFAULTS,
    *,
    seed: int = 0,
    threads: int = 1,
    models: Sequence[Model] = PAPER_MODELS,
) -> Classification:
    """Evaluate `models` and the baselines. The families' recall is that of the first model.

    The result depends on neither `threads` nor the order of the rows. With fewer than two
    families to tell apart, only `families` can have rows.
    """
    population = population_of(features, settings.min_family_size)
    instances = population.instances
    if instances.empty:
        return _typed(families=population.families)

    formulas = instances[instances["counted"]]
    labels, names = pd.factorize(formulas["family"], sort=True)
    everything = (*models, *_BASELINES)
    guesses = {}
    for model in tracked(everything, len(everything), "Classifying"):
        values = formulas.reindex(columns=model.columns).to_numpy(np.float32, na_value=np.nan)
        task = Task(values, labels, settings, seed, threads)
        guesses[model] = CLASSIFIERS[model.classifier](task)

    formula_of = instances["counted"].to_numpy().cumsum() - 1
    predictions = pd.concat(
        instances[["instance", "family", "counted"]].assign(
            feature_set=model.feature_set,
            classifier=model.classifier,
            predicted=names[guessed.labels[formula_of]],
        )
        for model, guessed in guesses.items()
    )
    cells = predictions[predictions["counted"]].groupby([*_MODEL_KEY, "family", "predicted"])
    recall = pd.Series(_recall(labels, guesses[everything[0]]), names, name="recall")
    return _typed(
        classification=pd.DataFrame(_score(model, labels, guesses) for model in everything),
        predictions=predictions.sort_values([*_MODEL_KEY, "instance"]),
        confusion=cells.size().reset_index(name="formulas"),
        families=population.families.join(recall, on="family"),
    )


def _recall(labels: Indices, guessed: Guesses) -> list[float]:
    return list(np.bincount(labels, guessed.labels == labels) / np.bincount(labels))


def _score(model: Model, labels: Indices, guesses: dict[Model, Guesses]) -> dict[str, object]:
    right = guesses[model].labels == labels
    recall = _recall(labels, guesses[model])
    low, high = wilson(right)
    row = vars(model) | {
        "features": len(model.columns),
        "validation": guesses[model].validation,
        "accuracy": right.mean(),
        "accuracy_low": low,
        "accuracy_high": high,
        "balanced_accuracy": np.mean(recall),
        "correct": right.sum(),
        "formulas": len(labels),
        "families": len(recall),
    }
    if model.role != "baseline":
        rival = guesses[_SIZE.get(model.classifier, _SIZE["forest"])].labels == labels
        low, high = paired_gain(right, rival)
        row |= {"gain_over_size": right.mean() - rival.mean(), "gain_low": low, "gain_high": high}
    return row


def _typed(**tables: pd.DataFrame) -> Classification:
    names = Classification.__dataclass_fields__
    return Classification(*(typed(tables.get(n, pd.DataFrame()), SCHEMAS[n]) for n in names))
