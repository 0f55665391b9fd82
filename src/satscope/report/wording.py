"""Names and phrases that the sections share."""

from collections.abc import Iterable

import pandas as pd

from satscope.report.blocks import Column

SYMBOLS = {
    "alpha": "α",
    "modularity": "Q",
    "dim_vig": "d(VIG)",
    "dim_cvig": "d(CVIG)",
    "clause_variable_ratio": "m/n",
}
FEATURE_COLUMNS = tuple(Column(key, symbol, ".2f") for key, symbol in SYMBOLS.items())
SETS = {
    "structure": "the five features",
    "satzilla-base": "SATzilla’s base features",
    "satzilla": "SATzilla’s features",
    "graph": "the graph features",
    "all": "all of satscope’s features",
    "size": "formula size alone",
    "none": "no features",
}
CLASSIFIERS = {
    "tree": "entropy tree",
    "forest": "random forest",
    "extra-trees": "extra trees",
    "majority": "majority class",
}
_NAMES_IN_A_SENTENCE = 8


def count(number: int, noun: str) -> str:
    """`1 family`, `1,200 families`."""
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def set_label(name: str) -> str:
    """A feature set in words, which take a plural verb."""
    parts = name.split("+")
    if all(part in SYMBOLS for part in parts):
        return " + ".join(SYMBOLS[part] for part in parts)
    return SETS.get(name, f"the features of “{name}”")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def share(holds: "pd.Series[bool]") -> str:
    """`3 of 4 (75%)`, for at least one case."""
    return f"{holds.sum():,} of {len(holds):,} ({holds.mean():.0%})"


def interval_text(row: pd.Series, score: str, number: str) -> str:
    """`low to high` for a score in `row`, with each end in the format `number`."""
    if pd.isna(row[score]):
        return ""
    low, high = row[f"{score}_low"], row[f"{score}_high"]
    return " to ".join("−∞" if pd.isna(end) else format(end, number) for end in (low, high))


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def listed(names: Iterable[str]) -> str:
    """`a, b and c`; a long list ends with how many more there are."""
    items = list(names)
    if len(items) > _NAMES_IN_A_SENTENCE + 1:
        items[_NAMES_IN_A_SENTENCE:] = [f"{len(items) - _NAMES_IN_A_SENTENCE:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
