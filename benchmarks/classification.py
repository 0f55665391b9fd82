"""Extra trees on each feature set: stratified 6-fold cross-validation, averaged over five seeds."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from measure import print_row

from satscope.errors import reported
from satscope.pipeline.feature_sets import notes, read_files
from satscope.progress import say
from satscope.studies.classification import Model, classify_families
from satscope.studies.feature_sets import compared_sets, computed_sets
from satscope.studies.intervals import percentile_interval, resampled_means
from satscope.studies.settings import ClassificationSettings
from satscope.tables.parquet import read_table

SETTINGS = ClassificationSettings(min_family_size=6, folds=6)
SEEDS = range(5)
RESAMPLES = 10_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", type=Path, help="a run's features.parquet")
    parser.add_argument("extra", type=Path, nargs="*", help="other tables of features")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    own = read_table(arguments.features).rows
    extra = read_files(arguments.extra, own)
    for line in notes(extra):
        say(line)
    features, sets = compared_sets(own, extra["extra_features"])
    models = [Model(each, "extra-trees") for each in sets]
    guesses = pd.concat(
        classify_families(features, SETTINGS, seed=seed, threads=arguments.threads, models=models)
        .predictions.query("counted and classifier == 'extra-trees'")
        .assign(seed=seed, right=lambda rows: (rows["predicted"] == rows["family"]).astype(float))
        for seed in SEEDS
    )
    if guesses.empty:
        parser.error("it takes two families with six distinct formulas each")

    # The formula is the unit of the bootstrap: its five seeds are not independent trials.
    right = guesses.pivot_table("right", "instance", "feature_set")
    resampled = resampled_means(right.to_numpy(np.float64).T, RESAMPLES, seed=0)
    means = dict(zip(right.columns, resampled.T, strict=True))
    by_seed = guesses.pivot_table("right", "seed", "feature_set")
    ours = max(computed_sets(own), key=lambda each: len(each.columns)).name
    print(f"{len(right)} formulas in {guesses['family'].nunique()} families\n")
    headings = ["set", "features", "accuracy", "range over seeds"]
    print_row([*headings, f"lead of `{ours}` in points (paired 95% interval)"], header=True)
    for each in sets:
        scores = by_seed[each.name]
        low, high = 100 * percentile_interval(means[ours] - means[each.name])
        lead = f"{100 * (by_seed[ours] - scores).mean():+z.2f} ({low:+z.2f} to {high:+z.2f})"
        cells = [each.name, str(len(each.columns)), f"{scores.mean():.2%}"]
        print_row([*cells, f"{scores.min():.1%} to {scores.max():.1%}", lead * (each.name != ours)])


if __name__ == "__main__":
    with reported():
        main()
