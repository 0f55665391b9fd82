"""The experiment of "The Fractal Dimension of SAT Formulas" on one population of instances."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from satscope.studies.classification import classify_families, models_of
from satscope.studies.feature_sets import FeatureSet
from satscope.studies.portfolio import evaluate_portfolio, splits
from satscope.studies.selection.baselines import HierarchicalClustering
from satscope.studies.selection.contest import contest_of
from satscope.studies.selection.scoring import score
from satscope.studies.selection.validation import held_out_picks
from satscope.studies.settings import ClassificationSettings, PortfolioSettings


@dataclass(frozen=True)
class Experiment:
    classification: ClassificationSettings
    portfolio: PortfolioSettings
    seed: int = 0
    threads: int = 1

    def run(
        self, features: pd.DataFrame, runtimes: pd.DataFrame, sets: Sequence[FeatureSet]
    ) -> dict[str, pd.DataFrame]:
        """The tables of each study that has its data. Every set is judged on all of `features`."""
        tables = self._classify(features, sets) if sets else {}
        runtimes = runtimes[runtimes["instance"].isin(features["instance"])]
        if len(runtimes):
            tables |= evaluate_portfolio(
                features,
                runtimes,
                self.portfolio,
                seed=self.seed,
                threads=self.threads,
                feature_sets=sets,
            ).tables()
            tables["clustering"] = self._cluster(features, runtimes, sets)
        return tables

    def _classify(
        self, features: pd.DataFrame, sets: Sequence[FeatureSet]
    ) -> dict[str, pd.DataFrame]:
        """As in the paper, a family of one counts, and leave-one-out holds for wide sets too."""
        folds = max(self.classification.folds, self.classification.leave_one_out_limit)
        settings = self.classification.model_copy(update={"min_family_size": 1, "folds": folds})
        models = [model for model in models_of(sets) if model.classifier != "extra-trees"]
        return classify_families(
            features, settings, seed=self.seed, threads=self.threads, models=models
        ).tables()

    def _cluster(
        self, features: pd.DataFrame, runtimes: pd.DataFrame, sets: Sequence[FeatureSet]
    ) -> pd.DataFrame:
        """Rows as in the table `portfolio`, for the IBM portfolio's method trained on PAR-10."""
        contest, settings = contest_of(features, runtimes), self.portfolio
        if len(contest.formulas) < 2 or len(contest.solvers) < 2 or not sets:
            return pd.DataFrame()
        held_out, validation, folds = next(splits(contest.scenario(sets[0]), settings, self.seed))
        selector, times = HierarchicalClustering(seed=self.seed), contest.runs.par(10)
        outcomes = {}
        for each in sets:
            scenario = contest.scenario(each)
            picks = held_out_picks(selector, scenario.features, times, folds, self.threads)
            outcomes[each.name, False] = contest.runs.of(picks)
            outcomes[each.name, True] = contest.runs.of(picks).delayed(scenario.costs)
        scores = score(
            [[each] for each in outcomes.values()], contest.runs, settings.resamples, self.seed
        )
        return (
            pd.DataFrame(list(outcomes), columns=["feature_set", "feature_cost"])
            .join(scores)
            .assign(selector="hierarchical clustering", role="selector")
            .assign(held_out=held_out, validation=validation)
        )
