"""What a scenario's files lack or disagree on, and what is assumed in its place."""

from collections.abc import Iterable

import pandas as pd

_NAMES_SHOWN = 3


class Holes:
    """Collects a row a hole. One with no name concerns its whole file."""

    def __init__(self) -> None:
        self._rows: list[tuple[str, str, str | None]] = []

    def add(self, file: str, problem: str, names: Iterable[str | None] = (None,)) -> None:
        self._rows += [(file, problem, name) for name in dict.fromkeys(names)]

    def add_cells(self, file: str, problem: str, cells: pd.DataFrame) -> None:
        """A hole for each true cell, named for its row; `{}` in `problem` is its column."""
        for column in cells.columns[cells.any()]:
            self.add(file, problem.format(column), cells.index[cells[column]].get_level_values(0))

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self._rows, columns=["file", "problem", "name"], dtype="str")


def summarise_holes(holes: pd.DataFrame) -> list[str]:
    """A line for each kind of hole, with its count and its first names."""
    lines = []
    for (file, problem), rows in holes.groupby(["file", "problem"], sort=False):
        names = rows["name"].dropna().tolist()
        shown = ", ".join(names[:_NAMES_SHOWN] + ["…"] * (len(names) > _NAMES_SHOWN))
        lines.append(f"{file}: {problem}" + f" ({len(names):,}: {shown})" * bool(names))
    return lines
