"""The tables of one run, as the sections see them."""

from pathlib import Path

import pandas as pd

from satscope.tables.parquet import Table, read_table


class Run:
    """Reads each table once, when it is first asked for."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._tables: dict[str, Table] = {}

    def has(self, name: str) -> bool:
        return self._path(name).exists()

    def table(self, name: str) -> Table:
        if name not in self._tables:
            self._tables[name] = read_table(self._path(name))
        return self._tables[name]

    def rows(self, name: str) -> pd.DataFrame:
        return self.table(name).rows

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.parquet"
