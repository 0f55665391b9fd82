"""A stored result's key holds only its group's declared settings, so no other may affect it."""

import pandas as pd
import pytest

from satscope.features.groups import groups_of
from satscope.features.settings import FeatureSettings
from satscope.features.subject import Subject
from satscope.formula.generators import generate

USUAL = FeatureSettings(feature_effort=0.01)
CHANGES = {
    "seed": {"seed": 5},
    "feature_effort": {"feature_effort": 0.001},
    "satzilla.preprocess": {"satzilla": {"preprocess": True}},
    "structure.max_clause_length": {"structure": {"max_clause_length": 2}},
    "structure.fit_radius": {"structure": {"fit_radius": 2}},
    "structure.max_radius": {"structure": {"max_radius": 6}},
    "structure.xmin_candidates": {"structure": {"xmin_candidates": 1}},
}


def values_by_group(settings):
    subject = Subject(generate("hanoi", disks=4, steps=30), settings)
    return {
        group.name: {k: v for k, v in group.measure(subject).items() if not k.endswith("_seconds")}
        for group in groups_of(["all"])
    }


def test_every_setting_is_tried():
    assert set(CHANGES) == set(pd.json_normalize(USUAL.model_dump()))


@pytest.mark.parametrize("name", CHANGES)
def test_a_setting_changes_only_groups_that_declare_it(name):
    before = values_by_group(USUAL)
    after = values_by_group(FeatureSettings.parse(USUAL.model_dump() | CHANGES[name]))
    changed = {group for group in before if before[group] != after[group]}
    assert changed
    assert changed <= {group.name for group in groups_of(["all"]) if name in group.settings}
