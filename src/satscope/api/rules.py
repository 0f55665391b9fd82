"""`satscope learn dnf` and `satscope learn suffix` as Python functions."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from satscope.errors import InputError
from satscope.progress import say
from satscope.studies.rules.headings import folded
from satscope.studies.rules.pairs import given_pairs, pairs_in_frame, pairs_of
from satscope.studies.rules.suffix import Suffix, best_suffixes
from satscope.tables.sheet import read_grid, read_sheet

if TYPE_CHECKING:
    import pandas as pd

    from satscope.studies.rules.dnf import Rule


def learn_dnf(
    table: "str | os.PathLike[str] | pd.DataFrame",
    label: str | int,
    *,
    positive: object = None,
    ignore: str | int | Collection[str | int] = (),
    categorical: str | int | Collection[str | int] = (),
    **settings: Any,
) -> "Rule":
    """The DNF that fits most rows, with the fewest terms and then the fewest literals.

    `table` is a CSV or TSV file or a data frame. `settings` are the command's other options.

    >>> rule = learn_dnf("votes.csv", "party", terms=2, time_limit=5)
    >>> rule.formula, rule.correct, rule.optimal
    """
    import pandas as pd

    from satscope.studies.rules.dnf import learn_rule
    from satscope.studies.rules.examples import examples_of
    from satscope.studies.rules.settings import DnfSettings

    checked = DnfSettings.parse(settings)
    if not isinstance(table, str | os.PathLike | pd.DataFrame):
        raise InputError(f"a table is a file or a pandas data frame, not {type(table).__name__}")
    keys = [folded(label)]
    source = table if isinstance(table, pd.DataFrame) else read_sheet(Path(table), keys, folded)
    lists = ([names] if isinstance(names, str | int) else names for names in (ignore, categorical))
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
        words = pairs_of(read_grid(Path(table)), stem, form, header)
    else:
        words = (
            pairs_in_frame(table, stem, form)
            if hasattr(table, "itertuples")
            else given_pairs(table)
        )
    return best_suffixes(*words, length)[0]
