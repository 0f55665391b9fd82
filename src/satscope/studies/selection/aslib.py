"""From an ASlib scenario to ours with its folds, and from a run's tables to an ASlib scenario."""

import posixpath

import numpy as np
import pandas as pd

from satscope.arrays import Positions
from satscope.errors import InputError
from satscope.studies.feature_sets import LARGEST
from satscope.studies.selection.contest import Contest, contest_of
from satscope.studies.selection.scenario import Outcome, Scenario, Step
from satscope.studies.selection.validation import grouped_folds
from satscope.tables.aslib import Aslib, Description, FeatureStep
from satscope.tables.aslib.holes import Holes

_FOLDS = 10
_RUN_STATUSES = {"memout": "memout", "crash": "crash", "wrong": "other"}
_STEP_STATUSES = {name: name for name in ("ok", "timeout", "memout", "crash")}


def scenario_of(aslib: Aslib) -> Scenario:
    """A row an instance. Its family is the ground truth's, or else the folder in its id."""
    about, features = aslib.description, aslib.features.columns
    names = list(about.steps)
    steps = tuple(
        Step(
            name,
            tuple(features.get_indexer(pd.Index(step.provides).intersection(features)).tolist()),
            tuple(map(names.index, step.requires)),
            name in about.default_steps,
        )
        for name, step in about.steps.items()
    )
    families = aslib.ground_truth.get("family", aslib.seconds.index.map(posixpath.dirname))
    return Scenario(
        tuple(aslib.seconds.columns),
        Outcome(aslib.seconds.to_numpy(np.float64), aslib.solved.to_numpy(np.bool_), about.cutoff),
        tuple(features),
        aslib.features.to_numpy(np.float64).clip(-LARGEST, LARGEST),
        steps,
        aslib.costs.to_numpy(np.float64),
        (aslib.step_statuses == "presolved").to_numpy(np.bool_),
        pd.factorize(families, sort=True, use_na_sentinel=False)[0],
    )


def folds_of(aslib: Aslib, seed: int) -> Positions:
    """A row a repetition, a column an instance. `seed` deals out those that have no fold."""
    size = len(aslib.folds)
    if aslib.folds.columns.empty:
        return _dealt(size, _FOLDS, seed)[None]
    folds = np.array([pd.factorize(given, sort=True)[0] for _, given in aslib.folds.items()])
    for repetition in folds:
        if lacking := int((repetition < 0).sum()):
            repetition[repetition < 0] = _dealt(lacking, repetition.max() + 1, seed)
    return folds


def aslib_of(features: pd.DataFrame, runtimes: pd.DataFrame, name: str, seed: int) -> Aslib:
    """An instance for each distinct formula, in order of id, so that no copy is in another fold."""
    if runtimes.empty and features["gbd_hash"].notna().any():
        raise InputError(
            "selection needs solver runs, and there are none; "
            "set runtimes.solvers, runtimes.external or runtimes.published."
        )
    contest = contest_of(features, runtimes)
    if len(contest.formulas) < 2:
        need = "selection needs two distinct formulas on which every solver has a result."
        raise InputError(" ".join([need, *contest.left_out]))
    scenario, ids = contest.stepwise(), pd.Index(contest.formulas["instance"], name="instance_id")
    runs, steps = scenario.runs, _steps(scenario)
    results = runtimes[["instance", "solver", "status"]].merge(
        contest.instances[["instance", "formula"]]
    )
    statuses = np.where(runs.solved, "ok", _failures(results, contest))
    step_statuses = contest.formulas.reindex(columns=[f"{step}_status" for step in steps])
    step_statuses = step_statuses.map(lambda s: _STEP_STATUSES.get(s, "other"), "ignore")
    frames = (
        pd.DataFrame(runs.seconds, ids, scenario.solvers),
        pd.DataFrame(statuses, ids, scenario.solvers),
        pd.DataFrame(scenario.features, ids, scenario.feature_names),
        pd.DataFrame(scenario.step_seconds, ids, list(steps)),
        pd.DataFrame(step_statuses.to_numpy(), ids, list(steps), dtype="str").fillna("ok"),
        pd.DataFrame({1: _dealt(len(ids), _FOLDS, seed) + 1}, ids),
        _ground_truth(results, contest).set_axis(ids),
    )
    defaults = tuple(step.name for step in scenario.steps if step.default)
    seconds, outcomes, values, costs, endings, folds, truth = (f.sort_index() for f in frames)
    about = Description(name, runs.cutoff, scenario.solvers, steps, defaults)
    return Aslib(about, seconds, outcomes, values, costs, endings, folds, truth, _holes(contest))


def _dealt(size: int, folds: int, seed: int) -> Positions:
    return grouped_folds(np.arange(size), folds, seed)


def _steps(scenario: Scenario) -> dict[str, FeatureStep]:
    return {
        step.name: FeatureStep(
            tuple(scenario.feature_names[column] for column in step.columns),
            tuple(scenario.steps[needed].name for needed in step.requires),
        )
        for step in scenario.steps
    }


def _failures(results: pd.DataFrame, contest: Contest) -> pd.DataFrame:
    """Formulas by solvers: a fault of one of the pair's runs, or else "timeout"."""
    faults = results["status"].map(_RUN_STATUSES).dropna().astype("str")
    first = faults.groupby([results["formula"], results["solver"]]).min().unstack()
    first = first.reindex(index=range(len(contest.formulas)), columns=contest.solvers)
    return first.astype("str").fillna("timeout")


def _ground_truth(results: pd.DataFrame, contest: Contest) -> pd.DataFrame:
    """An answer is unknown where the solvers disagree."""
    answers = results[results["status"].isin(["sat", "unsat"])].groupby("formula")["status"]
    agreed = answers.first()[answers.nunique() == 1].str.upper()
    truth = contest.formulas.set_index("formula")[["family", "gbd_hash"]].astype("str")
    truth.insert(0, "satunsat", agreed.astype(pd.CategoricalDtype(["SAT", "UNSAT"])))
    return truth


def _holes(contest: Contest) -> pd.DataFrame:
    holes = Holes()
    for sentence in contest.left_out:
        holes.add("runtimes.parquet", sentence)
    copies = contest.instances.loc[~contest.instances["counted"], "instance"]
    holes.add("features.parquet", "copies of another instance; their runs count as its", copies)
    return holes.table()
