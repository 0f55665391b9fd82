"""From a run's tables to a scenario: one time for each distinct formula and solver."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from satscope.features.groups import groups_of
from satscope.studies.families import counted_once
from satscope.studies.feature_sets import FeatureSet, computed_sets, own_set
from satscope.studies.selection.scenario import Outcome, Scenario, Step
from satscope.tables.repeats import median_runs
from satscope.tables.schema import SOLVED


@dataclass(frozen=True)
class Contest:
    """The formulas on which every solver has a result, in order of hash."""

    instances: pd.DataFrame  # the features; `formula` numbers the rows that are `counted`
    solvers: tuple[str, ...]
    runs: Outcome
    left_out: list[str]  # sentences on what is missing, and why

    @property
    def formulas(self) -> pd.DataFrame:
        return self.instances[self.instances["counted"]]

    def scenario(self, feature_set: FeatureSet) -> Scenario:
        """With the whole set as one step."""
        step = Step(feature_set.name, tuple(range(len(feature_set.columns))))
        seconds = feature_set.seconds(self.formulas).fillna(0).to_frame()
        return self._scenario(feature_set, (step,), seconds)

    def stepwise(self) -> Scenario:
        """With every group of ours that was computed as a step, after the steps that they share."""
        sets = [each.name for each in computed_sets(self.formulas) if each.name != "all"]
        everything, groups = own_set("all", sets), groups_of(sets)
        names = [column.removesuffix("_seconds") for column in everything.costs]
        steps = {name: Step(name) for name in names}
        for group in groups:
            columns = tuple(map(everything.columns.index, group.features))
            steps[group.name] = Step(
                group.name, columns, tuple(map(names.index, ("read", *group.steps)))
            )
        measured = everything.measured(self.formulas).reindex(columns=everything.costs)
        return self._scenario(
            everything, tuple(steps.values()), measured.fillna(measured.max()).fillna(0)
        )

    def _scenario(
        self, features: FeatureSet, steps: tuple[Step, ...], seconds: pd.DataFrame
    ) -> Scenario:
        return Scenario(
            self.solvers,
            self.runs,
            features.columns,
            features.values(self.formulas),
            steps,
            seconds.to_numpy(np.float64),
            np.zeros(seconds.shape, np.bool_),
            pd.factorize(self.formulas["family"], sort=True, use_na_sentinel=False)[0],
        )


def contest_of(features: pd.DataFrame, runtimes: pd.DataFrame) -> Contest:
    """Copies of a formula pool their runs, and count once."""
    read = features.dropna(subset="gbd_hash")
    results = runtimes.loc[
        runtimes["status"] != "failed", ["instance", "solver", "status", "cpu_seconds", "cutoff"]
    ].merge(read[["instance", "gbd_hash"]])
    cutoff = _common_cutoff(results)
    times = _times(results, cutoff)
    complete = times.dropna()
    instances = counted_once(read[read["gbd_hash"].isin(complete.index)])
    instances["formula"] = instances["counted"].cumsum() - 1
    seconds = complete.to_numpy(np.float64)
    runs = Outcome(np.minimum(seconds, cutoff), seconds < cutoff, cutoff)
    return Contest(instances, tuple(times.columns), runs, list(_left_out(times, read, runtimes)))


def _common_cutoff(results: pd.DataFrame) -> float:
    """The longest limit under which every run's outcome is known."""
    timeouts = results.loc[results["status"] == "timeout", "cutoff"]
    return float(timeouts.min() if len(timeouts) else results["cutoff"].max())


def _times(results: pd.DataFrame, cutoff: float) -> pd.DataFrame:
    """Formulas by solvers: the median run's seconds; NaN for a hole."""
    seconds = results["cpu_seconds"].where(results["status"].isin(SOLVED)).fillna(cutoff)
    key = ["gbd_hash", "solver"]
    medians = median_runs(results.assign(seconds=seconds), key, ["seconds"])
    return medians.pivot(index="gbd_hash", columns="solver", values="seconds")


def _left_out(times: pd.DataFrame, read: pd.DataFrame, runtimes: pd.DataFrame) -> Iterator[str]:
    if idle := sorted(set(runtimes["solver"].unique()) - set(times.columns)):
        yield f"Solvers left out for having no result at all: {', '.join(idle)}."
    if unread := runtimes.loc[~runtimes["instance"].isin(read["instance"]), "instance"].nunique():
        yield f"Instances left out because they could not be read: {unread:,}."
    holes = times.isna()
    if holes.any(axis=None):
        worst = holes.sum().idxmax()
        yield (
            f"Formulas left out because a solver has no result on them: "
            f"{holes.any(axis=1).sum():,} of {len(times):,}. "
            f"{worst} lacks the most, {holes[worst].sum():,}."
        )
