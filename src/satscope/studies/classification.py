"""Do the features tell the families apart? Table 1 of "The Fractal Dimension of SAT Formulas"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from satscope.arrays import Positions
from satscope.progress import tracked
from satscope.studies.classifiers import CLASSIFIERS, Guesses, Task
from satscope.studies.families import population_of
from satscope.studies.feature_sets import NO_FEATURES, SIZE, THE_FIVE, FeatureSet
from satscope.studies.intervals import paired_gain, wilson
from satscope.studies.results import Results
from satscope.studies.settings import ClassificationSettings

LEARNERS = ("tree", "forest", "extra-trees")


@dataclass(frozen=True)
class Model:
    """A classifier on a set of features. `role` is main, baseline or subset."""

    features: FeatureSet
    classifier: str
    role: str = "main"

    @property
    def key(self) -> dict[str, str]:
        return {"feature_set": self.features.name, "classifier": self.classifier}


def models_of(feature_sets: Sequence[FeatureSet]) -> list[Model]:
    """Every learner on each set; and if the five are one, the tree on each of their subsets."""
    five = THE_FIVE.columns if THE_FIVE in feature_sets else ()
    subsets = [subset for size in range(1, len(five)) for subset in combinations(five, size)]
    return [
        *(Model(each, learner) for each in feature_sets for learner in LEARNERS),
        *(Model(FeatureSet("+".join(subset), subset), "tree", "subset") for subset in subsets),
    ]


PAPER_MODELS = tuple(models_of([THE_FIVE]))
_DEFAULTS = ClassificationSettings()
_MODEL_KEY = ["feature_set", "classifier"]


@dataclass(frozen=True)
class Classification(Results):
    """The study's tables; `docs/classification.md` gives their columns."""

    classification: pd.DataFrame
    predictions: pd.DataFrame
    confusion: pd.DataFrame
    families: pd.DataFrame
    comparisons: pd.DataFrame
    importance: pd.DataFrame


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
        return Classification.of(families=population.families)

    formulas = instances[instances["counted"]]
    labels, names = pd.factorize(formulas["family"], sort=True)
    learners = [name for name in LEARNERS if any(model.classifier == name for model in models)]
    everything = (*models, *map(_on_size, learners), Model(NO_FEATURES, "majority", "baseline"))
    guesses = {}
    for model in tracked(everything, len(everything), "Classifying"):
        values = model.features.values(formulas).astype(np.float32)
        task = Task(values, labels, settings, seed, threads)
        guesses[model] = CLASSIFIERS[model.classifier](task)

    formula_of = instances["counted"].to_numpy().cumsum() - 1
    predictions = pd.concat(
        instances[["instance", "family", "counted"]].assign(
            **model.key, predicted=names[guessed.labels[formula_of]]
        )
        for model, guessed in guesses.items()
    )
    cells = predictions[predictions["counted"]].groupby([*_MODEL_KEY, "family", "predicted"])
    recall = pd.Series(_recall(labels, guesses[everything[0]]), names, name="recall")
    right = {model: guessed.labels == labels for model, guessed in guesses.items()}
    costs = [model.features.seconds(formulas).mean() for model in everything]
    scores = pd.DataFrame(_score(model, labels, guesses) for model in everything)
    return Classification.of(
        classification=scores.assign(feature_seconds=costs),
        comparisons=pd.DataFrame(_comparisons(right)),
        importance=pd.DataFrame(_importance(guesses)),
        predictions=predictions.sort_values([*_MODEL_KEY, "instance"]),
        confusion=cells.size().reset_index(name="formulas"),
        families=population.families.join(recall, on="family"),
    )


def _on_size(classifier: str) -> Model:
    return Model(SIZE, classifier, "baseline")


def _comparisons(right: dict[Model, NDArray[np.bool_]]) -> Iterator[dict[str, object]]:
    for one, rival in permutations((model for model in right if model.role == "main"), 2):
        if one.classifier == rival.classifier:
            low, high = paired_gain(right[one], right[rival])
            gain = right[one].mean() - right[rival].mean()
            yield {
                **one.key,
                "rival": rival.features.name,
                "gain": gain,
                "gain_low": low,
                "gain_high": high,
            }


def _importance(guesses: dict[Model, Guesses]) -> Iterator[dict[str, object]]:
    for model, guessed in guesses.items():
        if model.role == "main" and guessed.importance is not None:
            for column, shares in zip(model.features.columns, guessed.importance.T, strict=True):
                yield {
                    "feature_set": model.features.name,
                    "feature": column.removeprefix(f"{model.features.name}/"),
                    "importance": shares.mean(),
                    "importance_min": shares.min(),
                    "importance_max": shares.max(),
                }


def _recall(labels: Positions, guessed: Guesses) -> list[float]:
    return list(np.bincount(labels, guessed.labels == labels) / np.bincount(labels))


def _score(model: Model, labels: Positions, guesses: dict[Model, Guesses]) -> dict[str, object]:
    right = guesses[model].labels == labels
    recall = _recall(labels, guesses[model])
    low, high = wilson(right)
    row = {
        **model.key,
        "role": model.role,
        "features": len(model.features.columns),
        "validation": guesses[model].validation,
        "accuracy": right.mean(),
        "accuracy_low": low,
        "accuracy_high": high,
        "balanced_accuracy": np.mean(recall),
        "correct": right.sum(),
        "formulas": len(labels),
        "families": len(recall),
    }
    if model.role != "baseline" and model.classifier in LEARNERS:
        rival = guesses[_on_size(model.classifier)].labels == labels
        low, high = paired_gain(right, rival)
        row |= {"gain_over_size": right.mean() - rival.mean(), "gain_low": low, "gain_high": high}
    return row
