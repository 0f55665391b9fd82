"""What a study returns: a frozen dataclass with a data frame for each of its tables."""

from dataclasses import dataclass, fields
from typing import Self

import pandas as pd

from satscope.tables.parquet import typed
from satscope.tables.schema import SCHEMAS


@dataclass(frozen=True)
class Results:
    """Each field of a subclass is named for a table in `SCHEMAS`."""

    @classmethod
    def of(cls, **tables: pd.DataFrame) -> Self:
        """The tables in their schemas' types. One that is not given has no rows."""
        rows = {field.name: pd.DataFrame() for field in fields(cls)} | tables
        return cls(**{name: typed(each, SCHEMAS[name]) for name, each in rows.items()})

    def tables(self) -> dict[str, pd.DataFrame]:
        return dict(vars(self))
