"""Read a scenario's folder, check its files against each other, and merge repetitions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from satscope.errors import InputError
from satscope.tables.aslib import files
from satscope.tables.aslib.arff import numbers
from satscope.tables.aslib.description import Description, read_description
from satscope.tables.aslib.files import (
    COSTS,
    DESCRIPTION,
    FOLDS,
    INSTANCE,
    REPETITION,
    RUNS,
    STATUSES,
    TRUTH,
    VALUES,
    read_rows,
)
from satscope.tables.aslib.holes import Holes
from satscope.tables.repeats import median_runs


@dataclass(frozen=True)
class Aslib:
    """Every frame but `holes` has the same index: the instance ids, each once."""

    description: Description
    seconds: pd.DataFrame  # a column an algorithm: its median run; the cutoff if unsolved
    statuses: pd.DataFrame  # the same runs; "ok" only if solved within the cutoff
    features: pd.DataFrame  # NaN where unknown
    costs: pd.DataFrame  # a column a step, in their order: the seconds to charge, never NaN
    step_statuses: pd.DataFrame  # likewise
    folds: pd.DataFrame  # a column a repetition of cv.arff, if any; NaN where it gives no fold
    ground_truth: pd.DataFrame
    holes: pd.DataFrame  # file, problem, name

    @property
    def solved(self) -> pd.DataFrame:
        return self.statuses == "ok"


def read_aslib(folder: Path) -> Aslib:
    """Every instance with runs or features is kept, in order of id."""
    if not folder.is_dir():
        raise InputError(f"{folder}: not a folder; a scenario is the folder with {DESCRIPTION}")
    return _Reader(folder).read()


class _Reader:
    def __init__(self, folder: Path) -> None:
        self.folder, self.holes = folder, Holes()
        self.about = about = read_description(folder / DESCRIPTION)
        self.provided = [name for step in about.steps.values() for name in step.provides]
        keys = (INSTANCE, "algorithm", REPETITION)
        self.runs = read_rows(folder / RUNS, keys, (about.measure, "runstatus"))
        if self.runs.empty:
            raise InputError(f"{folder / RUNS}: holds no run")
        self.values = read_rows(folder / VALUES, known=self.provided)
        ids = sorted({*self.runs[INSTANCE], *self.values[INSTANCE]})
        self.instances = pd.Index(ids, name=INSTANCE, dtype="str")

    def read(self) -> Aslib:
        seconds, statuses = self._median_runs()
        values = self._feature_values()
        step_statuses = self._step_statuses(values)
        costs = self._costs(step_statuses)
        return Aslib(
            self.about,
            seconds,
            statuses,
            values.groupby(INSTANCE).mean().reindex(self.instances),
            costs.groupby(INSTANCE).mean().reindex(self.instances),
            _merged_statuses(step_statuses).reindex(self.instances),
            self._folds(),
            self._ground_truth(),
            self.holes.table(),
        )

    def _median_runs(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        path, cutoff, pair = self.folder / RUNS, self.about.cutoff, [INSTANCE, "algorithm"]
        seconds = files.as_seconds(path, self.runs[self.about.measure])
        status = files.as_statuses(path, self.runs["runstatus"], files.RUN_STATUSES)
        ok = status == "ok"
        for wrong, instead, problem in (
            (ok & (seconds > cutoff), "timeout", "is 'ok' beyond the cutoff"),
            (ok & seconds.isna() | status.isna(), "other", "lacks its time or status"),
        ):
            status = status.mask(wrong, instead)
            for name, rows in self.runs[wrong].groupby("algorithm"):
                self.holes.add(
                    RUNS, f"a run of {name} {problem}; taken as unsolved", rows[INSTANCE]
                )
        runs = self.runs[pair].assign(seconds=seconds.where(status == "ok", np.inf), status=status)
        median = median_runs(runs, pair, ["seconds", "status"])
        times, statuses = (
            median.pivot(index=INSTANCE, columns="algorithm", values=of).reindex(self.instances)
            for of in ("seconds", "status")
        )
        self.holes.add_cells(RUNS, "no run of {}; taken as unsolved", statuses.isna())
        declared, ran = set(self.about.algorithms), set(times.columns)
        self.holes.add(RUNS, "algorithms without any run; left out", sorted(declared - ran))
        self.holes.add(
            DESCRIPTION, "algorithms that it does not list; kept", sorted(ran - declared)
        )
        return times.fillna(cutoff).clip(upper=cutoff), statuses.fillna("other")

    def _feature_values(self) -> pd.DataFrame:
        """By instance and repetition, with a row of NaN for an instance that has none."""
        rows = self.values
        given = rows.columns.drop([INSTANCE, REPETITION])
        names = given[given.isin(self.provided)]
        self.holes.add(VALUES, "features that no step provides; left out", given.difference(names))
        absent = [name for name in self.provided if name not in given]
        self.holes.add(VALUES, "features that it lacks; left out", absent)
        nominal = rows[names].select_dtypes("category").columns
        self.holes.add(VALUES, "nominal features; numbered in the order of their values", nominal)
        values = self._converted(VALUES, rows, list(names), files.as_feature)
        lacking = self.instances.difference(pd.Index(rows[INSTANCE]))
        self.holes.add(VALUES, "instances without a row; their features are unknown", lacking)
        return values.reindex([*values.index, *((name, 1.0) for name in lacking)])

    def _step_statuses(self, values: pd.DataFrame) -> pd.DataFrame:
        as_statuses = partial(files.as_statuses, known=(*files.STEP_STATUSES, "not_applicable"))
        given = self._by_step(STATUSES, as_statuses, values.index, "every step is taken as 'ok'")
        if given is None:
            statuses = pd.DataFrame("ok", values.index, list(self.about.steps))
        else:
            self.holes.add_cells(STATUSES, "no status of step {}; taken as 'ok'", given.isna())
            statuses = given.astype("str").fillna("ok").replace("not_applicable", "other")
        for status in ("timeout", "memout", "crash", "other"):
            self.holes.add_cells(STATUSES, f"step {{}} ended in '{status}'", statuses == status)
        gaps = pd.DataFrame(
            {
                name: values.filter(step.provides).isna().any(axis=1) & (statuses[name] == "ok")
                for name, step in self.about.steps.items()
            }
        )
        gaps = gaps[gaps.index.get_level_values(INSTANCE).isin(self.values[INSTANCE])]
        self.holes.add_cells(VALUES, "step {} is 'ok' but some of its values are missing", gaps)
        return statuses

    def _costs(self, statuses: pd.DataFrame) -> pd.DataFrame:
        given = self._by_step(COSTS, files.as_seconds, statuses.index, "features are taken as free")
        if given is None:
            return pd.DataFrame(0.0, statuses.index, statuses.columns)
        costs = given.astype(float)
        longest = costs.max()
        costs = costs.mask(costs.isna() & self._did_not_run(statuses), 0)
        if limit := self.about.features_cutoff:
            late = costs.isna() & (statuses == "timeout")
            self.holes.add_cells(
                COSTS, f"no cost of step {{}}, timed out; charged {limit:g} s", late
            )
            costs = costs.mask(late, limit)
        for step, most in longest.items():
            charge = "taken as free" if pd.isna(most) else f"charged its longest, {most:g} s"
            lacking = costs.index[costs[step].isna()].get_level_values(INSTANCE)
            self.holes.add(COSTS, f"no cost of step {step}; {charge}", lacking)
        return costs.fillna(longest).fillna(0)

    def _did_not_run(self, statuses: pd.DataFrame) -> pd.DataFrame:
        """By its status, or because a step that it requires had solved the instance."""
        skipped, ended = statuses == "unknown", statuses == "presolved"
        for name, step in self.about.steps.items():
            earlier = ended[list(step.requires)].any(axis=1)
            skipped[name] |= earlier
            ended[name] |= earlier
        return skipped

    def _folds(self) -> pd.DataFrame:
        if not (self.folder / FOLDS).exists():
            self.holes.add(FOLDS, "absent; ten folds are drawn from the seed")
            return pd.DataFrame(index=self.instances)
        rows = self._known(FOLDS, read_rows(self.folder / FOLDS, required=["fold"]))
        folds = self._converted(FOLDS, rows, ["fold"], numbers)["fold"].unstack()
        if folds.empty or folds.nunique().min() < 2:
            raise InputError(f"{self.folder / FOLDS}: each repetition needs at least two folds")
        folds = folds.reindex(self.instances)
        self.holes.add_cells(FOLDS, "no fold in repetition {:g}; drawn from the seed", folds.isna())
        return folds

    def _ground_truth(self) -> pd.DataFrame:
        if not (self.folder / TRUTH).exists():
            return pd.DataFrame(index=self.instances)
        rows = self._known(TRUTH, read_rows(self.folder / TRUTH, [INSTANCE])).set_index(INSTANCE)
        self.holes.add(TRUTH, "instances without a row", self.instances.difference(rows.index))
        return rows.reindex(self.instances)

    def _by_step(
        self, file: str, convert: Callable[..., pd.Series], index: pd.Index, if_absent: str
    ) -> pd.DataFrame | None:
        """An optional file with a column a step, on the rows of the feature values."""
        if not (self.folder / file).exists():
            self.holes.add(file, f"absent; {if_absent}")
            return None
        steps = list(self.about.steps)
        rows = self._known(file, read_rows(self.folder / file, known=steps))
        strangers = rows.columns.difference([INSTANCE, REPETITION, *steps])
        self.holes.add(file, "columns that are no step; ignored", strangers)
        cells = self._converted(file, rows, [step for step in steps if step in rows], convert)
        surplus = cells.index[~cells.index.isin(index)].get_level_values(INSTANCE)
        self.holes.add(file, f"repetitions that {VALUES} lacks; ignored", surplus)
        return cells.reindex(index=index, columns=steps)

    def _converted(
        self, file: str, rows: pd.DataFrame, names: list[str], convert: Callable[..., pd.Series]
    ) -> pd.DataFrame:
        columns = {name: convert(self.folder / file, rows[name]) for name in names}
        index = pd.MultiIndex.from_frame(rows[[INSTANCE, REPETITION]])
        return pd.DataFrame(columns, rows.index).set_axis(index)

    def _known(self, file: str, rows: pd.DataFrame) -> pd.DataFrame:
        known = rows[INSTANCE].isin(self.instances)
        problem = "instances with neither runs nor features; ignored"
        self.holes.add(file, problem, rows.loc[~known, INSTANCE])
        return rows[known]


def _merged_statuses(statuses: pd.DataFrame) -> pd.DataFrame:
    """The first repetition's, but "presolved" only if every repetition is."""
    others = statuses.mask(statuses == "presolved").sort_index()
    return others.groupby(INSTANCE).first().fillna("presolved")
