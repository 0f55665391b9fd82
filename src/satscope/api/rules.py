"""`satscope learn dnf` and `satscope learn suffix` as Python functions."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from satscope.progress import say
from satscope.studies.rules.pairs import pairs_of
from satscope.studies.rules.suffix import Suffix, best_suffixes
from satscope.tables.sheet import read_grid, read_sheet

if TYPE_CHECKING:
    import pandas as pd

    from satscope.studies.rules.dnf import Rule


def learn_dnf(
    table: "str | os.PathLike[str] | pd.DataFrame",
    label: str,
    *,
    positive: object = None,
    ignore: str | Collection[str] = (),
    categorical: str | Collection[str] = (),
    **settings: Any,
) -> "Rule":
    """The DNF that fits most rows, with the fewest terms and then the fewest literals.

    `table` is a CSV or TSV file or a data frame. `settings` are the command's other options.

    >>> rule = learn_dnf("votes.csv", "party", terms=2, time_limit=5)
    >>> rule.formula, rule.correct, rule.optimal
    """
    from satscope.studies.rules.dnf import learn_rule
    from satscope.studies.rules.examples import examples_of
    from satscope.studies.rules.settings import DnfSettings

    checked = DnfSettings.parse(settings)
    keys = [label.strip().casefold()]
    source = read_sheet(Path(table), keys) if isinstance(table, str | os.PathLike) else table
    lists = ([names] if isinstance(names, str) else names for names in (ignore, categorical))
    examples = examples_of(source, label, positive, *lists)
    if examples.unlabelled:
        say(f"Rows left out for lacking a label: {examples.unlabelled:,}.")
    if positive is None:
        say(f"The rule is for {label} = {examples.positive}.")
    return learn_rule(examples.columns, examples.labels, checked)


def learn_suffix(
    table: str | os.PathLike[str] | Iterable[tuple[str, str]],
    length: int | None = None,
    *,
    stem: str | None = None,
    form: str | None = None,
    header: bool | None = None,
) -> Suffix:
    """The suffix of `length` characters (default: any) that turns most stems into their forms.

    `table` is a CSV or TSV file, a data frame, or the pairs themselves.

    >>> learn_suffix([("walk", "walked"), ("talk", "talked"), ("go", "went")])
    Suffix(suffix='ed', matches=2, rows=3)
    """
    if isinstance(table, str | os.PathLike):
        return best_suffixes(*pairs_of(read_grid(Path(table)), stem, form, header), length)[0]
    if hasattr(table, "itertuples"):
        frame: Any = table
        names = [stem or frame.columns[0], form or frame.columns[1]]
        table = frame[names].dropna().astype(str).itertuples(index=False)
    pairs = list(table)
    return best_suffixes([word for word, _ in pairs], [word for _, word in pairs], length)[0]
