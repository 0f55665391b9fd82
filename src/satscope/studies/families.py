"""Which formulas can be classified: labelled, readable, counted once, in a large enough family."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Population:
    """`families` has a row a family, and `instances` the rows of the features that are evaluated.

    Of the instances with one `gbd_hash`, exactly one is `counted`. Rows are in order of hash.
    """

    families: pd.DataFrame
    instances: pd.DataFrame


def population_of(features: pd.DataFrame, min_family_size: int) -> Population:
    """A formula that is filed under two families has no right answer, and is left out."""
    labelled = features.dropna(subset="family")
    read = labelled.dropna(subset="gbd_hash")
    ambiguous = read.groupby("gbd_hash")["family"].transform("nunique") > 1
    usable = read[~ambiguous]

    families = labelled.groupby("family").size().to_frame("instances")
    for name, rows in (("formulas", usable), ("ambiguous", read[ambiguous])):
        counts = rows.groupby("family")["gbd_hash"].nunique()
        families[name] = counts.reindex(families.index, fill_value=0)
    large = families["formulas"] >= min_family_size
    families["status"] = "too small"
    families.loc[large, "status"] = "evaluated" if large.sum() > 1 else "alone"

    evaluated = families.index[families["status"] == "evaluated"]
    instances = counted_once(usable[usable["family"].isin(evaluated)])
    return Population(families.reset_index(), instances)


def counted_once(features: pd.DataFrame) -> pd.DataFrame:
    """In order of hash, with one copy of each formula `counted`: the first that is `ok`, if any."""
    return (
        features.assign(unfinished=features["status"] != "ok")
        .sort_values(["gbd_hash", "unfinished", "instance"])
        .assign(counted=lambda rows: ~rows["gbd_hash"].duplicated())
    )
