import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score, confusion_matrix, recall_score
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from satscope.errors import InputError
from satscope.studies.classification import PAPER_MODELS, Model, classify_families, models_of
from satscope.studies.classifiers import stratified_folds
from satscope.studies.feature_sets import THE_FIVE, FeatureSet
from satscope.studies.intervals import paired_gain, wilson
from satscope.studies.settings import ClassificationSettings
from satscope.tables.schema import SCHEMAS

FIVE = ["alpha", "modularity", "dim_vig", "dim_cvig", "clause_variable_ratio"]
QUICK = ClassificationSettings(forest_trees=50)


def features(sizes, spread=1.0):
    """Families that are Gaussian clouds, with their centres `spread` apart on each feature."""
    random = np.random.default_rng(0)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    values = random.normal(size=(len(labels), 5)) + spread * labels[:, None]
    return pd.DataFrame(values, columns=FIVE).assign(
        instance=[f"{number:04}.cnf" for number in range(len(labels))],
        gbd_hash=[f"{number:032x}" for number in range(len(labels))],
        family=[f"family{label}" for label in labels],
        status="ok",
        variables=random.integers(10, 1000, len(labels)),
        clauses=random.integers(10, 1000, len(labels)),
    )


def classify(rows, settings=QUICK, **options):
    return classify_families(rows, settings, models=PAPER_MODELS[:2], **options)


def of(table, feature_set="structure", classifier="tree"):
    return table[(table.feature_set == feature_set) & (table.classifier == classifier)]


def tree_oracle(rows, folds):
    tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
    return list(cross_val_predict(tree, rows[FIVE], rows.family, cv=folds))


@pytest.mark.parametrize("nulls", [0, 9, 30])
def test_leave_one_out_agrees_with_scikit_learn(nulls):
    rows = features([14, 10, 6])
    rows.loc[: nulls - 1, "alpha"] = np.nan
    expected = tree_oracle(rows, LeaveOneOut())
    result = classify(rows)
    score = of(result.classification).iloc[0]
    assert list(of(result.predictions).predicted) == expected
    assert score.validation == "leave-one-out"
    assert score.accuracy == (rows.family == expected).mean()
    assert score.balanced_accuracy == pytest.approx(balanced_accuracy_score(rows.family, expected))
    assert list(result.families.recall) == list(recall_score(rows.family, expected, average=None))
    matrix = of(result.confusion).pivot(index="family", columns="predicted", values="formulas")
    assert matrix.fillna(0).to_numpy().tolist() == confusion_matrix(rows.family, expected).tolist()


def test_a_large_set_is_split_into_stratified_folds_and_says_so():
    rows = features([20, 10, 2])
    result = classify(rows, QUICK.model_copy(update={"leave_one_out_limit": 31}))
    folds = stratified_folds(pd.factorize(rows.family)[0], 5, seed=0)
    per_fold = pd.crosstab(folds, rows.family)
    assert (per_fold.max() - per_fold.min()).max() <= 1
    assert of(result.classification).validation.item() == "stratified 5-fold"
    assert list(of(result.predictions).predicted) == tree_oracle(rows, PredefinedSplit(folds))


def test_the_forest_votes_like_scikit_learns_out_of_bag():
    rows = features([30, 30, 30])
    forest = RandomForestClassifier(200, oob_score=True, random_state=0).fit(
        rows[FIVE], rows.family
    )
    expected = forest.classes_[forest.oob_decision_function_.argmax(axis=1)]
    ours = of(classify(rows, ClassificationSettings()).predictions, classifier="forest").predicted
    assert (ours == expected).mean() > 0.9


def test_every_subset_of_the_five_is_evaluated():
    scores = classify_families(features([3, 3], spread=50), QUICK).classification
    trees = scores[(scores.classifier == "tree") & (scores.role != "baseline")]
    assert trees.feature_set.nunique() == len(trees) == 31
    assert {"structure", "alpha", "alpha+modularity"} < set(trees.feature_set)
    assert set(trees.accuracy) == {1}


def test_any_columns_can_be_a_feature_set():
    rows = features([5, 5], spread=0).assign(telltale=[0] * 5 + [1] * 5)
    result = classify_families(rows, QUICK, models=models_of([FeatureSet("mine", ("telltale",))]))
    assert list(result.classification.query("role != 'baseline'").accuracy) == [1, 1, 1]


def test_extra_trees_vote_and_rank_features_like_scikit_learns_ensemble():
    rows = features([30, 30, 30], spread=np.array([3, 1, 0, 0, 0]))
    rows.loc[::7, "modularity"] = np.nan
    folds = PredefinedSplit(stratified_folds(pd.factorize(rows.family)[0], 3, seed=0))
    ensemble = ExtraTreesClassifier(100, random_state=0)
    expected = cross_val_predict(ensemble, rows[FIVE], rows.family, cv=folds)
    settings = ClassificationSettings(folds=3, forest_trees=100)
    result = classify_families(rows, settings, models=[Model(THE_FIVE, "extra-trees")], threads=2)
    assert (of(result.predictions, classifier="extra-trees").predicted == expected).mean() > 0.93
    assert list(result.importance.feature) == FIVE
    assert list(result.importance.importance) == pytest.approx(
        ensemble.fit(rows[FIVE], rows.family).feature_importances_, abs=0.05
    )


def test_a_wide_set_gets_fewer_folds_and_survives_extreme_values():
    rows = features([20, 20], spread=50)
    wide = {f"x-{n}": rows.alpha for n in range(8)} | {"a": 1e300, "b": np.inf, "c": np.nan}
    models = [Model(FeatureSet("wide", tuple(wide)), "tree"), Model(THE_FIVE, "tree")]
    result = classify_families(rows.assign(**wide), QUICK, models=models)
    assert list(result.classification.validation[:2]) == ["stratified 30-fold", "leave-one-out"]
    assert list(result.classification.accuracy[:2]) == [1, 1]


def test_copies_of_formulas_with_meaningless_labels_leak_nothing():
    rows = features([15] * 4, spread=0)
    result = classify(pd.concat([rows, rows.assign(instance="copy-" + rows.instance)]))
    assert result.classification.accuracy.max() < 0.45
    assert set(result.classification.formulas) == {60}
    predicted = of(result.predictions).set_index("instance").predicted
    assert list(predicted[rows.instance]) == list(predicted["copy-" + rows.instance])


def test_the_majority_baseline_is_chance_on_equal_families():
    scores = classify(features([4] * 4)).classification
    assert of(scores, "none", "majority").accuracy.item() == 0.25


def test_neither_threads_nor_row_order_change_the_result():
    rows = features([8, 8, 8])
    shuffled = classify(rows.sample(frac=1, random_state=1), threads=3).tables()
    for name, table in classify(rows).tables().items():
        pd.testing.assert_frame_equal(table, shuffled[name])


def test_families_are_measured_in_distinct_readable_unambiguous_formulas():
    rows = features([3, 3, 2, 2, 2])
    rows.loc[7, "gbd_hash"] = rows.gbd_hash[6]
    rows.loc[9, ["gbd_hash", "status"]] = None, "refused"
    rows.loc[11, "gbd_hash"] = rows.gbd_hash[0]
    families = classify(rows).families
    assert list(families.status) == ["evaluated"] * 2 + ["too small"] * 3
    assert list(families.formulas) == [2, 3, 1, 1, 1]
    assert list(families.ambiguous) == [1, 0, 0, 0, 1]


@pytest.mark.parametrize("change", [{"family": None}, {"family": "one"}, {"gbd_hash": None}])
def test_nothing_to_tell_apart_gives_empty_typed_tables(change):
    tables = classify(features([3, 3]).assign(**change)).tables()
    assert {name: list(table) for name, table in tables.items()} == {
        name: list(SCHEMAS[name]) for name in tables
    }
    assert tables["classification"].empty
    assert tables["classification"].accuracy.dtype == float


def test_wilsons_interval_has_its_textbook_value():
    assert wilson(np.arange(100) < 50) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_the_paired_interval_covers_the_true_gain():
    random = np.random.default_rng(0)
    draws = random.random((400, 100))
    intervals = [paired_gain(draw < 0.7, (draw > 0.1) & (draw < 0.75)) for draw in draws]
    assert 0.92 < np.mean([low < 0.05 < high for low, high in intervals]) < 0.99


def test_a_family_of_one_cannot_be_asked_for():
    with pytest.raises(InputError, match="min_family_size"):
        ClassificationSettings.parse({"min_family_size": 1})


def test_the_reference_features_classify_the_corpus(shared):
    rows = pd.read_csv(shared / "corpus/instances.csv").merge(
        pd.read_csv(shared / "reference/graphfeatsat.csv")
    )
    rows = rows.assign(
        instance=rows.path, status="ok", clause_variable_ratio=rows.clauses / rows.variables
    )
    score = classify(rows, QUICK.model_copy(update={"min_family_size": 6})).classification.iloc[0]
    assert score.families == 48
    assert score.accuracy == pytest.approx(0.77, abs=0.02)
