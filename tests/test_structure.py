import math

import numpy as np
import pandas as pd
import pytest
from helpers import PLAIN_FORMULA
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import linregress

from satscope import Formula, InputError, extract_features, feature_table, generate
from satscope.features.dimension import fit_curve
from satscope.features.powerlaw import fit_power_law

FIVE = ["alpha", "modularity", "dim_vig", "dim_cvig", "clause_variable_ratio"]


def hurwitz(alpha, x, terms=2000):
    head = sum((x + i) ** -alpha for i in range(terms))
    return head + (x + terms - 0.5) ** (1 - alpha) / (alpha - 1)


def power_law_by_definition(counts):
    distinct, fits = sorted(set(counts)), []
    for xmin in distinct[1 : max(1, min(10, len(distinct) - 4) + 1)]:
        tail = [count for count in counts if count >= xmin]
        alpha = 1 + 1 / (np.mean(np.log(tail)) - math.log(xmin - 0.5))
        kept = sorted(set(tail))
        gaps = []
        for x in {*kept[1:], *(x + 1 for x in kept[:-1])}:
            fitted = (
                (x / xmin) ** (1 - alpha)
                if xmin >= 25
                else hurwitz(alpha, x) / hurwitz(alpha, xmin)
            )
            gaps.append(abs(np.mean(np.array(tail) >= x) - fitted))
        fits.append((max(gaps), alpha, xmin))
    return min(fits, default=None)


@given(st.lists(st.integers(0, 60), min_size=1, max_size=20))
def test_alpha_follows_its_definition(counts):
    fit, expected = fit_power_law(np.array(counts)), power_law_by_definition(counts)
    if expected is None:
        assert fit is None
    else:
        assert (fit.distance, fit.alpha, fit.xmin) == pytest.approx(expected, abs=1e-6)


def test_alpha_recovers_a_power_law_and_doubts_a_bell_curve():
    random = np.random.default_rng(0)
    fit = fit_power_law(random.zipf(2.5, 200_000))
    assert fit.alpha == pytest.approx(2.5, abs=0.05)
    assert not fit.is_poor
    assert fit_power_law(random.poisson(40, 10_000)).is_poor


def test_the_fits_are_least_squares():
    curve, radii = [900, 310, 85, 52, 20, 21], np.arange(1, 7)
    power, decay = linregress(np.log(radii), np.log(curve)), linregress(radii, np.log(curve))
    fit = fit_curve(curve)
    assert (fit.dimension, fit.dimension_r2) == pytest.approx((-power.slope, power.rvalue**2))
    assert (fit.decay, fit.decay_r2) == pytest.approx((-decay.slope, decay.rvalue**2))


def test_a_path_is_self_similar_a_random_formula_is_not_and_a_short_curve_is_undetermined():
    path = Formula.from_clauses([v, v + 1] for v in range(1, 5000))
    random = generate("random", variables=20_000, clauses=85_000)
    small = generate("random", variables=250, clauses=1065)
    verdicts = [
        extract_features(formula, details=True)["self_similarity_vig"]
        for formula in (path, random, small, PLAIN_FORMULA)
    ]
    assert verdicts == ["self-similar", "not self-similar", "not self-similar", "undetermined"]
    assert extract_features(path)["dim_vig"] == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("formula", "ratio"),
    [
        (Formula.from_clauses([]), None),
        (Formula.from_clauses([[]]), None),
        (Formula.from_clauses([], 4), 0),
    ],
)
def test_undefined_features_are_none(formula, ratio):
    assert extract_features(formula) == dict.fromkeys(FIVE) | {"clause_variable_ratio": ratio}


def test_a_misspelt_set_or_setting_suggests_the_right_one():
    with pytest.raises(InputError, match="did you mean 'structure'"):
        extract_features(PLAIN_FORMULA, "structur")
    with pytest.raises(InputError, match=r"did you mean 'structure\.fit_radius'"):
        extract_features(PLAIN_FORMULA, fit_radius=3)


def test_the_corpus_agrees_with_graphfeatsat(shared):
    corpus = pd.read_csv(shared / "corpus/instances.csv")
    reference = pd.read_csv(shared / "reference/graphfeatsat.csv", index_col="path")
    reference = reference.loc[corpus.path].reset_index()
    ours = feature_table([shared / "corpus" / path for path in corpus.path], threads=2)
    for column in ("gbd_hash", "variables", "clauses"):
        assert ours[column].tolist() == corpus[column].tolist()
    assert ours.alpha.isna().equals(reference.alpha.isna())
    assert ((ours.alpha - reference.alpha).dropna().abs() <= 0.01).mean() >= 0.95
    for column in ("dim_vig", "dim_cvig"):
        assert ((ours[column] - reference[column]).abs() <= 0.2).mean() >= 0.95
    gain = ours.modularity - reference.modularity
    assert (gain >= -0.01).mean() >= 0.99
    assert gain.mean() >= 0
