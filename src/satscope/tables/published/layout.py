"""Which columns of a sheet hold what, and its runs as a row each, whether it is long or wide."""

import re
from collections.abc import Collection

import pandas as pd

from satscope.errors import InputError
from satscope.tables.published.cells import meanings, read_times
from satscope.tables.sheet import Sheet

HASHES = ("hash", "gbd_hash", "gbdhash")
NAMES = (
    *("instance", "benchmark", "instance_name", "benchmark_name", "path", "filename", "file_name"),
    *("file", "instance_id", "problem", "formula", "cnf", "name"),
)
CUTOFFS = ("cutoff", "time_limit", "timelimit", "cpu_limit", "timeout")
KNOWN_ANSWERS = ("verified_result", "expected", "expected_result")
_SOLVERS = ("solver", "solver_name", "algorithm")
_TIMES = (
    *("cpu_seconds", "cpu_time", "cputime", "cpu", "runtime", "run_time", "time", "solver_time"),
    *("seconds", "wall_seconds", "wall_time", "walltime", "wallclock_time"),
)
_STATUSES = ("status", "runstatus", "run_status", "result", "claimed_result", "answer", "outcome")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_METADATA = re.compile(
    r"(n|no|nb|num|number_of)?_?(var|variable|clause|cl|lit|literal)s?|[nmk]|ratio|size|bytes|"
    r"id|no|nr|index|row|unnamed_\d+|\w*_id|isohash|md5|family|category|domain|track|year|author|"
    r"(comment|note)s?|seed|repetition|rank|solved|sat|satisfiable|memory|"
    r"vbs|sbs|virtual_best(_solver)?|oracle|best|min|max|mean|average|avg|median|sum|total|par_?\d+|"
    r"\w*_(memory|mem|mb|kb|conflicts|decisions|propagations|restarts|flips)|"
    r"alpha|modularity|dim_c?vig|clause_variable_ratio|"
)
_SECONDS = r"\s*[(\[](?:s|sec|seconds)[)\]]$"
_OTHER_UNIT = re.compile(r"(?i)[(\[](?:ms|min|minutes|h|hours)[)\]]$|time_ms$")
_TIME_SUFFIX = re.compile(rf"(?i)[-_ .:]+(?:{'|'.join(_TIMES).replace('_', '[-_ ]')})$")
_STATUS_SUFFIX = re.compile(r"(?i)[-_ .:]+(?:status|result)$")
_ENOUGH_TO_TELL = 10


def heading_key(heading: str) -> str:
    """`CPU time (s)` and `cpu-time` are both `cpu_time`."""
    return re.sub(r"\W+", "_", re.sub(_SECONDS, "", heading.casefold())).strip("_")


class Layout:
    """`runs` has `solver`, the time's `cell`, `seconds` and `marker`, and `said_N` for each column
    of statuses. Its index is the row of the sheet. `ignored` gives a reason for each heading.
    """

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._cells = pd.DataFrame(sheet.rows, dtype="str")
        self._keys = [heading_key(heading) for heading in sheet.header]
        self.ignored: dict[str, str] = {}
        self.is_long = any(key in _SOLVERS for key in self._keys)
        self.runs = self._long() if self.is_long else self._wide()

    def columns(self, keys: Collection[str]) -> "list[pd.Series[str]]":
        return [self._cells[self._keys.index(key)] for key in keys if key in self._keys]

    def column(self, keys: Collection[str]) -> "pd.Series[str]":
        """The first of `keys` that the sheet has; all empty if there is none."""
        return next(iter(self.columns(keys)), pd.Series("", self._cells.index, dtype="str"))

    def answers(self) -> "pd.Series[str]":
        """Each row's answer as far as the sheet knows it, a verified one first."""
        known = pd.Series(None, self._cells.index, dtype="str")
        for cells in self.columns(KNOWN_ANSWERS if self.is_long else KNOWN_ANSWERS + _STATUSES):
            known = known.fillna(meanings(cells).where(lambda said: said.isin(["sat", "unsat"])))
        return known

    def limits(self) -> "pd.Series[str]":
        """The cells that state a cutoff. A `timeout` column of yes and no is not one."""
        cells = self.column([key for key in CUTOFFS if self._flags(key) is None])
        return cells[cells != ""]

    def _flags(self, key: str) -> "pd.Series[bool] | None":
        flags = self.column([key]).str.lower().map(_FLAGS)
        return flags if key in ("solved", "timeout") and flags.notna().all() else None

    def _long(self) -> pd.DataFrame:
        if not self.columns(_TIMES):
            raise InputError(
                f"{self.sheet.path}: there is a column of solvers but none of seconds; "
                "name it 'time' or 'cpu_seconds'"
            )
        solvers, cells = self.column(_SOLVERS), self.column(_TIMES)
        solvers = solvers.groupby(solvers.str.normalize("NFKC").str.lower()).transform("first")
        configurations = self.column(["configuration", "config"])
        several = configurations.groupby(solvers).transform("nunique") > 1
        solvers = solvers.mask(several, (solvers + " " + configurations).str.strip())
        said = self.columns(_STATUSES)
        for key, unsolved in (("solved", False), ("timeout", True)):
            if (flags := self._flags(key)) is not None:
                said.append(flags.map({unsolved: "timeout", not unsolved: ""}))
        return read_times(self.sheet, cells).assign(
            solver=solvers, cell=cells, **{f"said_{n}": words for n, words in enumerate(said)}
        )

    def _wide(self) -> pd.DataFrame:
        solvers, statuses = self._solver_columns()
        if not solvers:
            raise InputError(
                f"{self.sheet.path}: found no runtimes; give each solver a column of seconds, "
                "or use columns named 'solver' and 'time'"
            )
        runs = pd.concat(
            pd.DataFrame({"solver": name, "cell": self._cells[at]}).assign(
                said_0=self._cells[statuses[name.casefold()]] if name.casefold() in statuses else ""
            )
            for name, at in solvers.items()
        )
        return runs.assign(**read_times(self.sheet, runs["cell"]))

    def _solver_columns(self) -> tuple[dict[str, int], dict[str, int]]:
        """The position of each solver's times, and of its statuses by its name in lower case."""
        understood = {*HASHES, *NAMES, *CUTOFFS, *KNOWN_ANSWERS, *_STATUSES}
        headings = [re.sub(_SECONDS, "", text, flags=re.IGNORECASE) for text in self.sheet.header]
        plain: dict[str, int] = {}
        marked: dict[str, int] = {}
        statuses: dict[str, int] = {}
        for at, (heading, key) in enumerate(zip(headings, self._keys, strict=True)):
            name = _TIME_SUFFIX.sub("", heading)
            if key in understood:
                continue
            if _OTHER_UNIT.search(heading):
                raise InputError(f"{self.sheet.path}: convert '{heading}' to seconds")
            if _STATUS_SUFFIX.search(heading):
                statuses[_STATUS_SUFFIX.sub("", heading).casefold()] = at
            elif _METADATA.fullmatch(heading_key(name)):
                self.ignored[heading] = "its name is not a solver's"
            elif not _holds_times(self._cells[at]):
                self.ignored[heading] = "it holds no times"
            elif name in plain | marked:
                raise InputError(f"{self.sheet.path}: two columns hold times of {name}; keep one")
            else:
                (plain if name == heading else marked)[name] = at
        for name in self._counts(plain):
            raise InputError(
                f"{self.sheet.path}: '{name}' holds only whole numbers, unlike the other times; "
                f"delete the column, or rename it '{name} time' if it is a solver"
            )
        return plain | marked, statuses

    def _counts(self, columns: dict[str, int]) -> list[str]:
        """The columns that look like counts among times that have fractions."""
        fractions = {n: self._cells[at].str.contains(r"[.,]0*[1-9]") for n, at in columns.items()}
        if not any(found.mean() > 0.5 for found in fractions.values()):
            return []
        whole = [name for name, found in fractions.items() if not found.any()]
        return [n for n in whole if self._cells[columns[n]].nunique() >= _ENOUGH_TO_TELL]


def _holds_times(cells: "pd.Series[str]") -> bool:
    """Whether most of the filled cells are numbers or mark a run that did not finish."""
    filled = cells[cells != ""]
    words = filled[~filled.str.fullmatch(r"(?i)[-+>= ]*[0-9.,]+(?:e[-+]?[0-9]+)? ?(?:s|sec\w*)?")]
    strange = ~meanings(words).isin(["", "timeout", "memout", "crash", "wrong"])
    return bool(2 * strange.sum() < len(filled))
