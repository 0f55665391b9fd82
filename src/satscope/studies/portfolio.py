"""Would choosing a solver by a formula's features pay? The paper's simulated portfolio."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from satscope.features.groups import columns_of, groups_of
from satscope.progress import tracked
from satscope.studies.selection.contest import Contest, FeatureSet, contest_of
from satscope.studies.selection.scenario import Indices, Outcome, Scenario
from satscope.studies.selection.scoring import score, single_best, virtual_best
from satscope.studies.selection.selectors import NearestNeighbours, Selector, SingleBest
from satscope.studies.selection.validation import grouped_folds, held_out_picks
from satscope.studies.settings import PortfolioSettings
from satscope.tables.parquet import typed
from satscope.tables.schema import SCHEMAS

__all__ = ["THE_FIVE", "FeatureSet", "Portfolio", "evaluate_portfolio", "named_feature_set"]


def named_feature_set(name: str) -> FeatureSet:
    """One of satscope's own sets, which pays for reading the file and for each step once."""
    groups = groups_of([name])
    costs = [column for column in columns_of(groups) if column.endswith("_seconds")]
    return FeatureSet(name, tuple(columns_of(groups, details=False)), ("read_seconds", *costs))


THE_FIVE = named_feature_set("structure")
_NO_FEATURES = FeatureSet("none", ())
_DEFAULTS = PortfolioSettings()


@dataclass(frozen=True)
class Portfolio:
    """The study's tables; `docs/portfolio.md` gives their columns."""

    portfolio: pd.DataFrame
    choices: pd.DataFrame
    portfolio_notes: pd.DataFrame

    def tables(self) -> dict[str, pd.DataFrame]:
        return dict(vars(self))


@dataclass(frozen=True)
class _Entrant:
    """The labels of a row of the `portfolio` table."""

    selector: str
    role: str
    solver: str | None = None
    feature_set: str = _NO_FEATURES.name
    held_out: str = "nothing"
    validation: str = "whole set"
    feature_cost: bool = False


def evaluate_portfolio(
    features: pd.DataFrame,
    runtimes: pd.DataFrame,
    settings: PortfolioSettings = _DEFAULTS,
    *,
    seed: int = 0,
    threads: int = 1,
    feature_sets: Sequence[FeatureSet] = (THE_FIVE,),
) -> Portfolio:
    """Score the selector on each feature set, beside every solver and the baselines.

    The result depends on neither `threads` nor the order of the rows. Where there is too little
    to select from, rows are missing and `portfolio_notes` says why.
    """
    contest = contest_of(features, runtimes)
    notes = pd.DataFrame(_notes(contest, feature_sets), columns=["kind", "message"])
    if contest.instances.empty:
        return _typed(pd.DataFrame(), pd.DataFrame(), notes)

    plain = contest.scenario(_NO_FEATURES)
    nearest = NearestNeighbours(settings.exponent, settings.neighbours)
    contenders: list[tuple[str, str, FeatureSet, Selector, float]] = [
        *(("nearest neighbours", "selector", s, nearest, settings.penalty) for s in feature_sets),
        ("single best per fold", "fold best", _NO_FEATURES, SingleBest(), 10),
    ]
    trials = [(split, each) for split in _splits(plain, settings, seed) for each in contenders]
    outcomes: dict[_Entrant, Outcome] = {}
    choices = []
    for split, contender in tracked(trials, len(trials), "Selecting solvers"):
        held_out, validation, folds = split
        name, role, feature_set, selector, penalty = contender
        scenario = contest.scenario(feature_set)
        picks = held_out_picks(selector, scenario.features, plain.runs.par(penalty), folds, threads)
        labels = (name, role, None, feature_set.name, held_out, validation)
        picked = plain.runs.of(picks)
        outcomes[_Entrant(*labels)] = picked
        if role == "selector":
            outcomes[_Entrant(*labels, feature_cost=True)] = picked.delayed(scenario.costs)
        chosen = _choices(contest, scenario, picks)
        choices.append(
            chosen.assign(selector=name, feature_set=feature_set.name, held_out=held_out)
        )

    outcomes |= _baselines(plain)
    scores = score(list(outcomes.values()), plain.runs, settings.resamples, seed)
    return _typed(
        pd.DataFrame(map(vars, outcomes)).join(scores),
        pd.concat(choices) if choices else pd.DataFrame(),
        notes,
    )


def _splits(
    scenario: Scenario, settings: PortfolioSettings, seed: int
) -> Iterator[tuple[str, str, Indices]]:
    """What is held out, the name of the validation, and each formula's fold."""
    for held_out, groups, one_out, suffix in (
        ("formula", np.arange(len(scenario.groups)), "leave-one-out", ""),
        ("family", scenario.groups, "leave-one-family-out", " by family"),
    ):
        size = groups.max() + 1
        if size < 2 or len(scenario.solvers) < 2:
            continue
        if size <= max(settings.leave_one_out_limit, settings.folds):
            yield held_out, one_out, groups
        else:
            folds = grouped_folds(groups, settings.folds, seed)
            yield held_out, f"{settings.folds}-fold{suffix}", folds


def _baselines(scenario: Scenario) -> dict[_Entrant, Outcome]:
    runs, best = scenario.runs, single_best(scenario.runs)
    return {
        _Entrant("virtual best", "virtual best"): virtual_best(runs),
        _Entrant("single best", "single best", scenario.solvers[best]): runs.of(best),
        **{_Entrant(s, "solver", s): runs.of(at) for at, s in enumerate(scenario.solvers)},
    }


def _choices(contest: Contest, scenario: Scenario, picks: Indices) -> pd.DataFrame:
    picked = scenario.runs.of(picks)
    by_formula = pd.DataFrame(
        {
            "solver": np.array(scenario.solvers)[picks],
            "solver_seconds": picked.seconds,
            "feature_seconds": scenario.costs,
            "solved": picked.solved,
            "solved_with_cost": picked.delayed(scenario.costs).solved,
        }
    )
    instances = contest.instances[["instance", "formula", "counted"]].sort_values("instance")
    return instances.join(by_formula, on="formula")


def _notes(contest: Contest, feature_sets: Sequence[FeatureSet]) -> Iterator[tuple[str, str]]:
    formulas, runs = contest.formulas, contest.runs
    if formulas.empty:
        yield "obstacle", "No readable formula has a result from every solver."
    elif len(contest.solvers) < 2:
        yield "obstacle", "There is one solver, and so nothing to choose."
    elif len(formulas) < 2:
        yield "obstacle", "There is one distinct formula, and so nothing to learn from."
    elif not runs.solved.any():
        yield "obstacle", "No solver solved any formula within the cutoff."
    elif (runs.of(single_best(runs)).par(10) == virtual_best(runs).par(10)).all():
        yield "obstacle", "One solver is the fastest on every formula, so there is no gap to close."
    if formulas["family"].nunique(dropna=False) == 1:
        yield "remark", "Holding out a family takes formulas from at least two families."
    yield from (("caveat", sentence) for sentence in contest.left_out)
    for each in feature_sets:
        if unmeasured := formulas.filter(each.costs).isna().any(axis=1).sum():
            yield (
                "caveat",
                f"Formulas on which a step of '{each.name}' did not finish: {unmeasured:,}. It is "
                "charged the longest time measured for that step, which may be too little.",
            )


def _typed(*tables: pd.DataFrame) -> Portfolio:
    names = Portfolio.__dataclass_fields__
    return Portfolio(*(typed(rows, SCHEMAS[n]) for rows, n in zip(tables, names, strict=True)))
