"""Train `auto` on a run's tables, for `satscope solve`."""

from collections.abc import Collection

import pandas as pd

from satscope.errors import InputError
from satscope.features.groups import groups_of
from satscope.features.settings import FeatureSettings
from satscope.settings import unknown
from satscope.studies.selection.auto import Auto
from satscope.studies.selection.contest import contest_of
from satscope.studies.selection.model import Header, Model


def train_portfolio(
    features: pd.DataFrame,
    runtimes: pd.DataFrame,
    settings: FeatureSettings,
    solvers: Collection[str] = (),
    seed: int = 0,
) -> tuple[Model, list[str]]:
    """The model, and sentences on what was left out. `settings` are those behind `features`."""
    for name in sorted(set(solvers) - set(runtimes["solver"])):
        raise InputError(unknown("solver", name, runtimes["solver"].unique()))
    runs = runtimes[runtimes["solver"].isin(solvers)] if solvers else runtimes
    liars = sorted(runs.loc[runs["status"] == "wrong", "solver"].unique())
    runs = runs[~runs["solver"].isin(liars)]
    contest = contest_of(features, runs)
    if not contest.runs.solved.any():
        raise InputError("there is nothing to learn from: no sound solver solved a formula")
    scenario = contest.stepwise()
    auto = Auto(seed=seed).fit(scenario)
    opening = auto.opening_
    bought = [scenario.steps[step].name for step in opening.steps]
    versions = {group.name: group.version for group in groups_of(["all"])}
    ranked = [scenario.solvers[at] for at in scenario.runs.par(10).mean(axis=0).argsort()]
    refuters = set(runs.loc[runs["status"] == "unsat", "solver"])
    header = Header(
        solvers=list(scenario.solvers),
        complete=[name for name in ranked if name in refuters],
        cutoff=scenario.runs.cutoff,
        presolver=(first := opening.presolver) and (scenario.solvers[first[0]], first[1]),
        patience=opening.patience,
        groups={name: versions[name] for name in bought if name in versions},
        features=[scenario.feature_names[column] for column in auto.columns_],
        settings=settings,
    )
    notes = [f"Solvers left out for a wrong answer: {', '.join(liars)}."] if liars else []
    return Model(header, auto.policy_), [*notes, *contest.left_out]
