"""Paired comparisons over checkpoints: a part of the evolution section.

A frame of values has a row an instance, and a column for each checkpoint and kind of clause.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import pandas as pd
from scipy.stats import binomtest

from satscope.report.blocks import Finding
from satscope.report.claims import Claim, verdict_of
from satscope.report.wording import SYMBOLS, count, p_value

ADDED = ("learnt", "random")
_FAR_LESS = 0.5
_DIGITS = 9


@dataclass(frozen=True)
class Change:
    """From the first checkpoint to `checkpoint`. `learnt` and `random` are median changes."""

    feature: str
    checkpoint: int
    instances: int
    learnt: float
    random: float
    rises: int
    falls: int
    p_rise: float
    below: int
    above: int
    p_paired: float


def values_of(rows: pd.DataFrame, feature: str) -> pd.DataFrame:
    columns = pd.MultiIndex.from_product(
        [sorted(set(rows["checkpoint"])), ADDED], names=["checkpoint", "added"]
    )
    measured = rows[rows["status"] == "ok"]
    values = measured.pivot(index="instance", columns=["checkpoint", "added"], values=feature)
    return values.reindex(columns=columns)


def cohort_of(values: pd.DataFrame) -> pd.DataFrame:
    """The most checkpoints that half of the instances with two have, and those that have them."""
    complete = values.notna().cumprod(axis=1)
    reaching = complete.sum().to_numpy()[1::2]
    if len(reaching) < 2 or not reaching[1]:
        return values.iloc[:0]
    checkpoints = int((2 * reaching >= reaching[1]).sum())
    return values.iloc[:, : 2 * checkpoints].dropna()


def from_the_start(values: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The first checkpoint with each later one, for the instances that have both."""
    first, *later = values.columns.unique("checkpoint")
    pairs = (values[[first, checkpoint]].dropna() for checkpoint in later)
    return (pair for pair in pairs if len(pair))


def change(feature: str, values: pd.DataFrame) -> Change:
    first, *_, last = values.columns.unique("checkpoint")
    changes = values[last] - values[first]
    return Change(
        SYMBOLS[feature],
        int(last),
        len(values),
        changes["learnt"].median(),
        changes["random"].median(),
        *_sign_test(changes["learnt"]),
        *_sign_test(changes["random"] - changes["learnt"]),
    )


def _sign_test(differences: "pd.Series[float]") -> tuple[int, int, float]:
    """How many are positive, how many negative, and the two-sided p. Ties are left out."""
    rounded = differences.round(_DIGITS)
    up, down = int((rounded > 0).sum()), int((rounded < 0).sum())
    return up, down, binomtest(up, up + down).pvalue if up + down else 1.0


def compare(cohorts: Mapping[str, pd.DataFrame]) -> list[Finding]:
    changes = {feature: change(feature, cohort) for feature, cohort in cohorts.items()}
    findings = [_paired(each) for feature, each in changes.items() if feature != "dim_vig"]
    if vig := changes.get("dim_vig"):
        paired = _paired(vig)
        verdict = verdict_of(vig.below > vig.above, vig.p_paired)
        detail = paired.detail
        if verdict == "agrees" and not 0 < vig.random >= vig.learnt / _FAR_LESS:
            verdict = "inconclusive"
            detail += " That is less, but “far less” takes at most half of a rise in the median."
        findings += [_rise(vig), Finding(paired.headline, detail, verdict, Claim.LESS_THAN_CONTROL)]
    return findings


def _rise(vig: Change) -> Finding:
    return Finding(
        f"After {vig.checkpoint:,} conflicts, d(VIG) is higher for {vig.rises:,} of "
        f"{count(vig.instances, 'instance')} and lower for {vig.falls:,}.",
        f"The median change is {vig.learnt:+z.2f}; sign test {p_value(vig.p_rise)}. These are the "
        "instances with values at every checkpoint so far.",
        verdict_of(vig.rises > vig.falls, vig.p_rise),
        Claim.LEARNING_RAISES,
    )


def _paired(each: Change) -> Finding:
    return Finding(
        f"{each.feature} changes by a median of {each.learnt:+z.2f} with learnt clauses and "
        f"{each.random:+z.2f} with random ones.",
        f"After {each.checkpoint:,} conflicts, it is lower with learnt clauses than with random "
        f"ones for {each.below:,} of {count(each.instances, 'instance')} and higher for "
        f"{each.above:,}; sign test {p_value(each.p_paired)}.",
    )
