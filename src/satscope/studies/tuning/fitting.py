"""Train our model on the races, and the paper's model and the fixed baselines on the grid."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, RandomForestRegressor

from satscope.arrays import Floats
from satscope.features.groups import groups_of
from satscope.features.settings import FeatureSettings
from satscope.studies.likeness import Likeness, ranks
from satscope.studies.tuning.members import Member, by_family, feature_names, matrix
from satscope.studies.tuning.model import Header, Tuner, sharpened
from satscope.studies.tuning.settings import PAPER_FEATURE_SETS, TuningSettings
from satscope.studies.tuning.space import Parameter, Setting, Space, Value

Costs = Mapping[str, Floats]  # by instance: mean log conflicts at each place of the grid
_TREES = 200


def fit_tuner(
    races: Sequence[Sequence[Member]],
    costs: Floats,
    settings: TuningSettings,
    feature_settings: FeatureSettings,
) -> Tuner:
    features = matrix([member for race in races for member in race], settings.feature_sets)
    labels = np.repeat(np.arange(len(races)), [len(race) for race in races])
    points = ranks(features, features)
    forest = ExtraTreesClassifier(_TREES, random_state=feature_settings.seed).fit(points, labels)
    header = Header(
        parameters=dict(settings.space.parameters),
        groups={group.name: group.version for group in groups_of(settings.feature_sets)},
        features=feature_names(settings.feature_sets),
        settings=feature_settings,
    )
    mixed = _confusion(points, labels, feature_settings.seed) @ costs
    return Tuner(header, Likeness.grown(features, forest.estimators_), labels, mixed)


def _confusion(points: np.ndarray, labels: np.ndarray, seed: int) -> Floats:
    """For the formulas that a forest places in a race, the share that belongs to each race.

    Races that features cannot tell apart, as those of satisfiable and unsatisfiable random
    formulas, thereby pool their evidence.
    """
    counts = np.eye(labels.max() + 1)
    if len(labels) > 1:
        forest = ExtraTreesClassifier(_TREES, bootstrap=True, oob_score=True, random_state=seed)
        votes = forest.fit(points, labels).oob_decision_function_
        has_peers = np.bincount(labels)[labels] > 1
        counts += sharpened(votes)[has_peers].T @ counts[labels[has_peers]]
    counts /= counts.sum(axis=1, keepdims=True)
    return counts


def family_costs(training: Sequence[Member], costs: Costs) -> dict[str, Floats]:
    return {
        name: np.mean([costs[member.instance] for member in members], axis=0)
        for name, members in by_family(training).items()
    }


def paper_choices(
    training: Sequence[Member], costs: Costs, tested: Sequence[Member], space: Space, seed: int
) -> list[Setting]:
    """One random forest regresses all the values of each formula's best setting at once."""
    parameters = list(space.parameters.values())
    best = [space.grid[int(np.argmin(costs[member.instance]))] for member in training]
    targets = np.array([list(map(_number, parameters, setting)) for setting in best])
    centre, scale = targets.mean(axis=0), np.where(targets.std(axis=0), targets.std(axis=0), 1)
    known, new = (matrix(members, PAPER_FEATURE_SETS) for members in (training, tested))
    forest = RandomForestRegressor(_TREES, random_state=seed)
    scaled = (targets - centre) / scale
    forest.fit(ranks(known, known), scaled if len(parameters) > 1 else scaled[:, 0])
    predicted = forest.predict(ranks(known, new)).reshape(len(new), -1) * scale + centre
    return [space.effective(tuple(map(_value, parameters, row))) for row in predicted]


def _number(parameter: Parameter, value: Value) -> float:
    return float(value) if parameter.is_numeric else parameter.levels.index(value)


def _value(parameter: Parameter, number: float) -> Value:
    if not parameter.is_numeric:
        return parameter.levels[round(number)]
    if all(isinstance(value, int) for value in parameter.values):
        return round(number)
    levels = [float(level) for level in parameter.levels]
    return min(max(float(f"{number:.4g}"), levels[0]), levels[-1])
