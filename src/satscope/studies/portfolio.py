"""Would choosing a solver by a formula's features pay? The paper's simulated portfolio."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from satscope.arrays import Positions
from satscope.progress import tracked
from satscope.studies.feature_sets import NO_FEATURES, THE_FIVE, FeatureSet
from satscope.studies.intervals import percentile_interval, resampled_means
from satscope.studies.results import Results
from satscope.studies.selection.contest import Contest, contest_of
from satscope.studies.selection.scenario import Outcome, Scenario
from satscope.studies.selection.scoring import score, single_best, virtual_best
from satscope.studies.selection.selectors import NearestNeighbours, Selector, SingleBest
from satscope.studies.selection.validation import grouped_folds, held_out_picks
from satscope.studies.settings import PortfolioSettings

_DEFAULTS = PortfolioSettings()


@dataclass(frozen=True)
class Portfolio(Results):
    """The study's tables; `docs/portfolio.md` gives their columns."""

    portfolio: pd.DataFrame
    choices: pd.DataFrame
    portfolio_comparisons: pd.DataFrame
    portfolio_notes: pd.DataFrame


@dataclass(frozen=True)
class _Entrant:
    """The labels of a row of the `portfolio` table."""

    selector: str
    role: str
    solver: str | None = None
    feature_set: str = NO_FEATURES.name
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
        return Portfolio.of(portfolio_notes=notes)

    plain = contest.scenario(NO_FEATURES)
    nearest = NearestNeighbours(settings.exponent, settings.neighbours)
    contenders: list[tuple[str, str, FeatureSet, Selector, float]] = [
        *(("nearest neighbours", "selector", s, nearest, settings.penalty) for s in feature_sets),
        ("single best per fold", "fold best", NO_FEATURES, SingleBest(), 10),
    ]
    trials = [(split, each) for split in splits(plain, settings, seed) for each in contenders]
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
    scores = score(
        [[outcome] for outcome in outcomes.values()], plain.runs, settings.resamples, seed
    )
    return Portfolio.of(
        portfolio=pd.DataFrame(map(vars, outcomes)).join(scores),
        choices=pd.concat(choices) if choices else pd.DataFrame(),
        portfolio_comparisons=pd.DataFrame(_comparisons(outcomes, settings.resamples, seed)),
        portfolio_notes=notes,
    )


def splits(
    scenario: Scenario, settings: PortfolioSettings, seed: int
) -> Iterator[tuple[str, str, Positions]]:
    """What is held out, the validation's name and each formula's fold: by formula, then family."""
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


def _comparisons(
    outcomes: dict[_Entrant, Outcome], resamples: int, seed: int
) -> Iterator[dict[str, object]]:
    """The PAR-10 that each set saves against each other one, under the same terms."""
    selectors = [entrant for entrant in outcomes if entrant.role == "selector"]
    if len({entrant.feature_set for entrant in selectors}) < 2:
        return
    par10 = np.array([outcomes[entrant].par(10) for entrant in selectors])
    resampled = resampled_means(par10, resamples, seed)
    for (i, one), (j, rival) in permutations(enumerate(selectors), 2):
        if (one.held_out, one.feature_cost) == (rival.held_out, rival.feature_cost):
            low, high = percentile_interval(resampled[:, j] - resampled[:, i])
            yield vars(one) | {
                "rival": rival.feature_set,
                "solved": outcomes[one].solved.sum(),
                "rival_solved": outcomes[rival].solved.sum(),
                "gain": (par10[j] - par10[i]).mean(),
                "gain_low": low,
                "gain_high": high,
            }


def _choices(contest: Contest, scenario: Scenario, picks: Positions) -> pd.DataFrame:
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
        if not each.costs:
            yield "remark", f"'{each.name}' has no timings, so its features count as free."
        if unmeasured := each.measured(formulas).isna().any(axis=1).sum():
            yield (
                "caveat",
                f"Formulas on which a step of '{each.name}' did not finish: {unmeasured:,}. It is "
                "charged the longest time measured for that step, which may be too little.",
            )
