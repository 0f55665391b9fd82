"""The figures of "The Fractal Dimension of SAT Formulas", each beside ours and its coverage."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pandas as pd

from satscope.report.blocks import Column, Listing
from satscope.report.run import Run
from satscope.report.wording import SYMBOLS, count

_SETS = {"satzilla": "SATzilla", "structure": "the five"}
_NEAREST = {"satzilla": "72 of 98", "structure": "71 of 98"}
_BOUNDS = {"single best": "72 of 98", "virtual best": "78 of 98"}
_CLUSTERING = {
    ("structure", False): "87.2%",
    ("satzilla", False): "82.7%",
    ("structure", True): "75.8%",
    ("satzilla", True): "42.85%",
}
_TYPICAL = {"dim_vig": "2 to 3", "dim_cvig": "2 to 3", "alpha": "2 to 3", "modularity": "about 0.8"}
_NOT_SELF_SIMILAR = {"velev": "all", "grieu": "all", "bioinf": "all", "bitverif": "some"}
_OTHERS = "other families"
_NO_DATA = "no data"


class _Figure(NamedTuple):
    name: str
    paper: str
    value: float | None = None
    ours: str = _NO_DATA
    instances: int | None = None


def learning_listing(populations: Mapping[str, Run], caption: str) -> Listing:
    """A column for each population, under its heading. Only figures in one column compare."""
    rows = pd.DataFrame(list(_learning(None)))[["name", "paper"]]
    columns = [Column("name", "Figure"), Column("paper", "The paper", "s")]
    for heading, run in populations.items():
        key = heading.lower().replace(" ", "_")
        ours = pd.DataFrame(list(_learning(run)))
        rows[[key, f"{key}_value"]] = ours[["ours", "value"]]
        columns.append(Column(key, heading, "s"))
    return Listing("published-learning", "Classification and portfolios", caption, columns, rows)


def structure_listing(files: Run, track: pd.DataFrame) -> Listing:
    features = files.rows("features") if files.has("features") else pd.DataFrame()
    features = features.reindex(columns=["family", *_TYPICAL, "self_similarity_vig"])
    figures = [*_typical(features), *_self_similar(features)]
    sizes = _grouped(track["family"]).value_counts()
    named = [len(track)] * len(_TYPICAL) + [sizes.get(f, 0) for f in (*_NOT_SELF_SIMILAR, _OTHERS)]
    rows = pd.DataFrame(figures).assign(named=named).fillna({"instances": 0})
    rows["coverage"] = [
        f"{n:,.0f} of {of:,}" for n, of in zip(rows["instances"], named, strict=True)
    ]
    columns = [
        Column("name", "Figure"),
        Column("paper", "The paper", "s"),
        Column("ours", "This run", "s"),
        Column("coverage", "Instances measured", "s"),
    ]
    caption = (
        "Medians, with the middle half in brackets. Self-similarity is that of the VIG, over the "
        "curves that allow a verdict. Each figure needs the CNF files."
    )
    return Listing("published-structure", "Structure", caption, columns, rows)


def _learning(run: Run | None) -> Iterator[_Figure]:
    for name, label in _SETS.items():
        row = _find(run, "classification", feature_set=name, classifier="tree")
        paper = "comparable to SATzilla" if name == "structure" else "not in its text"
        yield _share(f"Family named by the tree on {label}", paper, row, "correct")
    held_out = {"role": "selector", "held_out": "formula"}
    for name, paper in _NEAREST.items():
        row = _find(run, "portfolio", **held_out, feature_set=name, feature_cost=False)
        yield _share(f"Solved by nearest neighbours on {_SETS[name]}", paper, row)
    for role, paper in _BOUNDS.items():
        yield _share(f"Solved by the {role} solver", paper, _find(run, "portfolio", role=role))
    for (name, paid), paper in _CLUSTERING.items():
        row = _find(run, "clustering", feature_set=name, feature_cost=paid)
        cost = "paid for" if paid else "free"
        yield _share(f"Solved by clustering on {_SETS[name]}, {cost}", paper, row)


def _find(run: Run | None, table: str, **wanted: object) -> pd.DataFrame:
    if run is None or not run.has(table):
        return pd.DataFrame()
    rows = run.rows(table)
    return rows[(rows[list(wanted)] == pd.Series(wanted)).all(axis=1)]


def _share(name: str, paper: str, rows: pd.DataFrame, column: str = "solved") -> _Figure:
    if rows.empty:
        return _Figure(name, paper)
    part, whole = rows[[column, "formulas"]].iloc[0]
    return _Figure(name, paper, part / whole, f"{part:,} of {whole:,} ({part / whole:.1%})", whole)


def _typical(features: pd.DataFrame) -> Iterator[_Figure]:
    for column, paper in _TYPICAL.items():
        values = features[column].dropna()
        if values.empty:
            yield _Figure(SYMBOLS[column], paper)
            continue
        low, median, high = values.quantile([0.25, 0.5, 0.75])
        ours = f"{median:.2f} ({low:.2f} to {high:.2f})"
        yield _Figure(SYMBOLS[column], paper, median, ours, len(values))


def _self_similar(features: pd.DataFrame) -> Iterator[_Figure]:
    groups = _grouped(features["family"])
    for family, paper in (_NOT_SELF_SIMILAR | {_OTHERS: "none"}).items():
        name = f"Not self-similar: {family}"
        verdicts = features.loc[groups == family, "self_similarity_vig"].dropna()
        unlike = verdicts[verdicts != "undetermined"] == "not self-similar"
        if unlike.empty:
            ours = f"no verdict on {count(len(verdicts), 'curve')}" if len(verdicts) else _NO_DATA
            yield _Figure(name, paper, None, ours, len(verdicts))
        else:
            ours = f"{unlike.sum():,} of {len(unlike):,}"
            yield _Figure(name, paper, unlike.mean(), ours, len(verdicts))


def _grouped(families: "pd.Series[str]") -> "pd.Series[str]":
    names = families.astype("str").str.casefold()
    return names.where(names.isin(list(_NOT_SELF_SIMILAR)), _OTHERS)
