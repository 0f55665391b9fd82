import pytest
import yaml

from satscope import InputError
from satscope.pipeline.launch import workflow_folder
from satscope.pipeline.settings import Settings


def test_config_yaml_gives_every_setting_its_default():
    written = yaml.safe_load((workflow_folder() / "config.yaml").read_text())
    assert written == Settings().model_dump(mode="json")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"instance": "a"}, "unknown setting 'instance'; did you mean 'instances'?"),
        ({"Seed": 1}, "did you mean 'seed'?"),
        ({"fit_radius": 4}, "did you mean 'structure.fit_radius'?"),
        ({"limits": {"memory": 1}}, "limits: unknown setting 'memory'; did you mean 'memory_mb'?"),
        ({"feature_sets": "structur"}, "did you mean 'structure'?"),
        ({"structure": {"fit_radius": 1}}, "structure.fit_radius: input should be greater"),
        ({"structure": {"fit_radius": 16}}, "cannot exceed max_radius"),
        ({"seed": "many"}, "seed: input should be a valid integer"),
        ({"limits": {"cpu_seconds": "nan"}}, "finite"),
        ({"results": "a{b}"}, "braces"),
        ({"results": ""}, "empty"),
        ({"results": "runs\new"}, "control character"),
        ({"limits": {"cpu_seconds": "1,5"}}, "such as 1.5, without commas or a unit, not '1,5'"),
    ],
)
def test_a_bad_setting_is_named(values, message):
    with pytest.raises(InputError) as error:
        Settings.parse(values)
    assert message in str(error.value)


def test_settings_may_be_typed_loosely():
    loose = {"feature_sets": "structure, all", "seed": "3", "results": 2024, "limits": None}
    settings = Settings.parse(loose)
    assert settings.feature_sets == ("structure", "all")
    assert (settings.seed, str(settings.results)) == (3, "2024")


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("feature_sets: [Graph, STRUCTURE]", "feature_sets: [graph, structure]"),
        ("evolution: {clauses: All}", "evolution: {clauses: all}"),
        ("results: 2026-01-02", "results: '2026-01-02'"),
        (r"results: .\runs\new", "results: runs/new"),
    ],
)
def test_keywords_and_paths_as_users_write_them(typed, clean):
    assert Settings.parse(yaml.safe_load(typed)) == Settings.parse(yaml.safe_load(clean))
