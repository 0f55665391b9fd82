"""The portfolios of the feature sets against each other: a part of the portfolio section."""

from collections.abc import Iterator

import pandas as pd

from satscope.report.blocks import Column, Finding, Listing
from satscope.report.claims import SATZILLA_SETS, Claim, Verdict, nearly_as_many
from satscope.report.wording import set_label

_COLUMNS = (
    Column("held_out", "Held out"),
    Column("cost", "Features"),
    Column("feature_set", "Set"),
    Column("rival", "Against"),
    Column("solved", "Solved", ",d"),
    Column("rival_solved", "By the other", ",d"),
    Column("gain", "PAR-10 saved (s)", "+z,.2f"),
    Column("interval", "95% interval", "s"),
)


def selection_parts(
    scores: pd.DataFrame, pairs: pd.DataFrame
) -> tuple[list[Finding], list[Listing]]:
    """`scores` is the portfolio table with its words, and `pairs` the comparisons."""
    if pairs.empty:
        return [], []
    ends = zip(pairs["gain_low"], pairs["gain_high"], strict=True)
    pairs = pairs.assign(
        cost=pairs["feature_cost"].map({False: "free", True: "paid for"}),
        interval=[f"{low:+z,.2f} to {high:+z,.2f}" for low, high in ends],
    )
    listing = Listing(
        "portfolio-comparisons",
        "Each feature set against the first",
        "The other’s PAR-10 minus the set’s, with paired bootstrap intervals. The table "
        "portfolio_comparisons.parquet has every pair.",
        _COLUMNS,
        pairs[pairs["rival"] == pairs["feature_set"].iloc[0]].sort_values(
            ["held_out", "cost"], kind="stable"
        ),
    )
    return [*_against_satzilla(pairs), _best(scores)], [listing]


def _against_satzilla(pairs: pd.DataFrame) -> Iterator[Finding]:
    five = pairs[(pairs["feature_set"] == "structure") & (pairs["held_out"] == "formula")]
    for rival in [name for name in SATZILLA_SETS if (five["rival"] == name).any()][:1]:
        free, paid = (row for _, row in five[five["rival"] == rival].sort_values("cost").iterrows())
        close = nearly_as_many(free["solved"], free["rival_solved"])
        verdict: Verdict = "agrees" if close else "inconclusive"
        yield Finding(
            f"The portfolio solves {free['solved']:,} formulas on the five and "
            f"{free['rival_solved']:,} on {set_label(rival)}.",
            f"With free features, as in the paper, the five save {free['gain']:+z,.2f} s of PAR-10 "
            f"(paired 95% interval {free['interval']}). Paying for them, it is {paid['solved']:,} "
            f"solved against {paid['rival_solved']:,}, and {paid['gain']:+z,.2f} s "
            f"({paid['interval']}). The paper had 71 against 72.",
            "differs" if free["gain_high"] < 0 else verdict,
            Claim.SELECTS_LIKE_SATZILLA,
        )


def _best(scores: pd.DataFrame) -> Finding:
    paid = scores[scores["feature_cost"] & (scores["held_out"] == "formula")]
    ranked = paid.sort_values("par10", kind="stable").to_dict("records")
    gaps = "; ".join(
        f"{set_label(row['feature_set'])} {row['gap_closed']:z.0%} ({row['gap_interval']})"
        for row in ranked
    )
    return Finding(
        "Paying for its features, the portfolio has its lowest PAR-10 on "
        f"{set_label(ranked[0]['feature_set'])}.",
        f"The gap closed, with its 95% interval: {gaps}. The best set is picked on the test "
        "score, so its figure is optimistic.",
    )
