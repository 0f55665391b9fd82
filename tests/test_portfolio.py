import math
import statistics

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from satscope.errors import InputError
from satscope.report.claims import Claim
from satscope.report.page import publish
from satscope.report.run import Run
from satscope.report.sections.portfolio import section
from satscope.studies.feature_sets import THE_FIVE, FeatureSet
from satscope.studies.portfolio import evaluate_portfolio
from satscope.studies.selection import selectors
from satscope.studies.settings import PortfolioSettings
from satscope.tables.parquet import typed, write_table
from satscope.tables.schema import SCHEMAS

CUTOFF = 100.0
FIVE = list(THE_FIVE.columns)
FOLDS = PortfolioSettings(leave_one_out_limit=0, folds=5)


def tables(values, seconds, families=3, cost=0.0):
    names = [f"i{n:04}" for n in range(len(values))]
    features = pd.DataFrame(values, columns=FIVE).assign(
        instance=names,
        gbd_hash=names,
        status="ok",
        family=[f"f{n % families}" for n in range(len(names))],
        **dict.fromkeys(THE_FIVE.costs, cost / len(THE_FIVE.costs)),
    )
    runs = pd.DataFrame(
        {
            "instance": name,
            "solver": f"s{solver}",
            "status": "sat" if time < CUTOFF else "timeout",
            "cpu_seconds": min(time, CUTOFF),
            "cutoff": CUTOFF,
        }
        for name, row in zip(names, seconds, strict=True)
        for solver, time in enumerate(row)
    )
    return features, typed(runs, SCHEMAS["runtimes"])


def noise(size, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(size, 5)) * [1, 10, 100, 0.1, 1], rng.uniform(1, 150, (size, 3))


def learnable(size):
    values = np.random.default_rng(1).normal(size=(size, 5)) / 100
    values += (np.arange(size) % 2)[:, None]
    return values, np.array([[1, 200] if n % 2 else [200, 2] for n in range(size)], float)


def row(result, role="selector", held_out="formula", cost=False):
    rows = result.portfolio.query("role == @role and feature_cost == @cost")
    return rows[rows.held_out.isin([held_out, "nothing"])].iloc[0]


def picks(result, held_out="formula", selector="nearest neighbours"):
    return result.choices.query("selector == @selector and held_out == @held_out").solver.tolist()


def naive_pick(values, seconds, test, train, settings):
    squares = dict.fromkeys(train, 0.0)
    for column in values.T:
        known = [column[j] for j in train if not math.isnan(column[j])]
        if len(set(known)) > 1:
            mean, deviation = statistics.fmean(known), statistics.pstdev(known)
            filled = [mean if math.isnan(value) else value for value in column]
            for j in train:
                squares[j] += ((filled[j] - filled[test]) / deviation) ** 2
    reach = sorted(squares.values())[: settings.neighbours][-1]
    near = {j: math.sqrt(square) for j, square in squares.items() if square <= reach}
    weights = {j: 1 for j, d in near.items() if d == 0 and settings.exponent}
    weights = weights or {j: d**-settings.exponent for j, d in near.items()}
    times = np.where(seconds < CUTOFF, seconds, settings.penalty * CUTOFF)
    ranks = [
        (sum(w * column[j] for j, w in weights.items()), column[train].sum()) for column in times.T
    ]
    return f"s{ranks.index(min(ranks))}"


@pytest.mark.parametrize(
    "changes", [{}, {"neighbours": 3}, {"exponent": 0, "neighbours": 4}, {"penalty": 10}]
)
def test_picks_equal_a_naive_loop(changes, monkeypatch):
    monkeypatch.setattr(selectors, "_DISTANCES_AT_ONCE", 50)
    values, seconds = noise(30, seed=len(str(changes)))
    values[:, 4] = 0.1
    values[3, 0] = 1e4  # would squash this feature if the test row took part in the scaling
    values[[5, 9, 11], [1, 1, 2]] = np.nan
    values[20] = values[21] = values[22]
    settings = PortfolioSettings(**changes)
    result = evaluate_portfolio(*tables(values, seconds), settings)
    for held_out, groups in (("formula", np.arange(30)), ("family", np.arange(30) % 3)):
        trains = [np.flatnonzero(groups != group) for group in groups]
        expected = [naive_pick(values, seconds, i, trains[i], settings) for i in range(30)]
        assert picks(result, held_out) == expected
        par10 = np.where(seconds < CUTOFF, seconds, 10 * CUTOFF)
        best = [f"s{par10[train].sum(axis=0).argmin()}" for train in trains]
        assert picks(result, held_out, "single best per fold") == best


def test_scores_equal_their_definitions():
    values, seconds = noise(60)
    result = evaluate_portfolio(*tables(values, seconds, cost=20))
    chosen = seconds[range(60), [int(name[1]) for name in picks(result)]] + 20

    def par(times, k):
        return np.where(times < CUTOFF, times, k * CUTOFF)

    single = par(seconds, 10)[:, par(seconds, 10).mean(axis=0).argmin()]
    virtual = par(seconds.min(axis=1), 10)
    paid = row(result, cost=True)
    assert paid.solved == (chosen < CUTOFF).sum() < row(result).solved
    assert paid.par2 == pytest.approx(par(chosen, 2).mean())
    assert paid["rank"] == 1 + (par(seconds, 2).mean(axis=0) < paid.par2).sum()
    assert paid.rank_by_solved == 1 + ((seconds < CUTOFF).sum(axis=0) > paid.solved).sum()
    assert row(result, "virtual best").par10 == pytest.approx(virtual.mean())
    assert row(result, "single best").par10 == pytest.approx(single.mean())

    def closed(mine, single, virtual, axis=-1):
        return (single - mine).mean(axis) / (single - virtual).mean(axis)

    data = par(chosen, 10), single, virtual
    assert paid.gap_closed == pytest.approx(closed(*data))
    low, high = stats.bootstrap(
        data, closed, paired=True, method="percentile", rng=0
    ).confidence_interval
    assert [paid.gap_closed_low, paid.gap_closed_high] == pytest.approx(
        [low, high], abs=(high - low) / 8
    )


@pytest.mark.parametrize("settings", [PortfolioSettings(), FOLDS])
def test_shuffled_runtimes_close_no_gap_even_with_copies(settings):
    values, seconds = learnable(200)
    assert row(evaluate_portfolio(*tables(values, seconds), settings)).gap_closed == 1
    features, runs = tables(values, np.random.default_rng(0).permutation(seconds))
    doubled = (pd.concat([t, t.assign(instance=t.instance + "b")]) for t in (features, runs))
    result = evaluate_portfolio(*doubled, settings)
    assert row(result).formulas == 200
    assert row(result).gap_closed < 0.25
    assert picks(result)[::2] == picks(result)[1::2]


def test_folds_say_so_and_ignore_threads_and_row_order():
    features, runs = tables(*noise(40), families=8)
    result = evaluate_portfolio(features, runs, FOLDS)
    assert set(result.portfolio.validation) == {"5-fold", "5-fold by family", "whole set"}
    again = evaluate_portfolio(features[::-1], runs[::-1], FOLDS, threads=2)
    for name, rows in result.tables().items():
        pd.testing.assert_frame_equal(rows, again.tables()[name])


def test_repeats_count_by_their_median_and_limits_by_the_lowest_timeout():
    features, runs = tables(noise(1)[0], [[1, 70]])
    repeats = [
        runs,
        runs.assign(cpu_seconds=[9, 80]),
        runs.assign(status=["timeout", "failed"], cutoff=50.0),
    ]
    solvers = evaluate_portfolio(features, pd.concat(repeats)).portfolio.query("role == 'solver'")
    assert solvers.par10.tolist() == [9, 500]


def test_each_feature_set_pays_its_own_cost():
    features, runs = tables(*learnable(10))
    features["dear_seconds"] = [np.nan, *[99.5] * 9]
    sets = [THE_FIVE, FeatureSet("dear", ("alpha",), ("dear_seconds",))]
    result = evaluate_portfolio(features, runs, feature_sets=sets)
    paid = result.portfolio.query("feature_cost and held_out == 'formula'")
    assert dict(zip(paid.feature_set, paid.solved, strict=True)) == {"structure": 10, "dear": 0}
    assert "'dear' did not finish: 1" in result.portfolio_notes.message.item()
    with pytest.raises(InputError, match="no column beta"):
        evaluate_portfolio(features, runs, feature_sets=[FeatureSet("x", ("beta",))])


def report(result, folder):
    for name, rows in result.tables().items():
        pd.testing.assert_frame_equal(rows, typed(rows, SCHEMAS[name]))
        write_table(folder / f"{name}.parquet", rows, {})
    return section(Run(folder))


@pytest.mark.parametrize(
    ("change", "explanation"),
    [
        (lambda f, r: (f, r[r.solver == "s0"]), "one solver"),
        (lambda f, r: (f[:1], r), "one distinct formula"),
        (lambda f, r: (f, r[:0]), "No readable formula"),
        (lambda f, r: (f, r.assign(status="failed")), "no result at all: s0, s1, s2"),
        (lambda f, r: (f.assign(family=None), r), "two families"),
        (lambda f, r: (f.assign(family=None, **dict.fromkeys(FIVE, np.nan)), r), "two families"),
        (lambda f, r: (f, r.assign(status="wrong")), "No solver solved"),
        (lambda f, r: (f, r.assign(status="solved", cpu_seconds=0.0)), "no gap"),
        (lambda f, r: (f, r[1:]), "1 of 6. s0 lacks"),
    ],
)
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_degenerate_runs_are_explained(change, explanation, tmp_path):
    blocks = report(evaluate_portfolio(*change(*tables(*noise(6)))), tmp_path).blocks
    assert any(explanation in getattr(block, "text", "") for block in blocks)


@pytest.mark.parametrize(
    ("informed", "verdict"), [("structure", "agrees"), ("satzilla", "differs")]
)
def test_sets_are_compared_on_the_same_formulas(tmp_path, informed, verdict):
    values, seconds = learnable(60)
    blind = noise(60)[0]
    five, other = (values, blind) if informed == "structure" else (blind, values)
    features, runs = tables(five, seconds)
    features["nvars"] = other[:, 0]
    sets = [THE_FIVE, FeatureSet("satzilla", ("nvars",))]
    result = evaluate_portfolio(features, runs, FOLDS, feature_sets=sets)
    terms = "held_out == 'formula' and not feature_cost"
    par10 = result.portfolio.query(terms).set_index("feature_set").par10
    pairs = result.portfolio_comparisons.query(terms)
    assert list(pairs.gain) == pytest.approx(
        par10[pairs.rival].values - par10[pairs.feature_set].values
    )
    assert list(pairs.gain_low > 0) == list(pairs.feature_set == informed)
    assert "count as free" in result.portfolio_notes.message.item()
    kinds = {finding.claim: finding.kind for finding in report(result, tmp_path).findings}
    assert kinds[Claim.SELECTS_LIKE_SATZILLA] == verdict


def test_the_findings_follow_the_data(tmp_path):
    values, seconds = learnable(40)
    features, runs = tables(values, seconds, families=2)
    runs["solver"] = runs.solver.replace({"s0": "constructor", "s1": "<b id=x>"})
    shown = report(evaluate_portfolio(features, runs), tmp_path)
    known, unseen = shown.findings
    assert "beats the single best" in known.headline
    assert "solves 40 of 40" in known.detail
    assert "has not seen" in unseen.headline and "is worse than" in unseen.headline
    publish("t", "", [shown], tmp_path / "page.html", tmp_path / "paper")
    assert "<b id=x>" not in (tmp_path / "page.html").read_text()

    values[:] = (np.arange(40) // 2)[:, None]  # each formula's twin prefers the other solver
    misled = report(evaluate_portfolio(*tables(values, seconds)), tmp_path).findings[0]
    assert misled.kind == "differs" and "is worse than" in misled.headline
