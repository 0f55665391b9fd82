"""What the page's sections share."""

import pandas as pd

from satscope.report import charts
from satscope.report.run import Run

KINDS = ("dense", "uniform")


def counted(run: Run, table: str, value: str) -> pd.DataFrame:
    """The rows that have a `value`, with their family and kind, and without copies of a formula."""
    instances = run.rows("decomposition_instances")
    known = instances.loc[instances["counted"], ["instance", "family", "kind"]]
    return charts.labelled(run.rows(table).dropna(subset=value).merge(known, on="instance"))
