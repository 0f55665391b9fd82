"""A sheet of published runtimes as the `runtimes` table, with an account of what did not match."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from satscope.errors import InputError
from satscope.progress import say
from satscope.tables.parquet import typed
from satscope.tables.published.cells import meanings, read_times
from satscope.tables.published.join import Label, Match, Matcher
from satscope.tables.published.layout import HASHES, NAMES, Layout, heading_key
from satscope.tables.published.unmatched import unmatched_rows, without_rows
from satscope.tables.schema import SCHEMAS, SOLVED
from satscope.tables.sheet import Sheet, read_sheet

# When a run's cells disagree, the earliest of these stands.
_PRECEDENCE = ("wrong", "memout", "crash", "timeout", "sat", "unsat")
_SUSPICIOUS_REPEATS = 5


@dataclass(frozen=True)
class Published:
    """`docs/published-runtimes.md` gives the columns of `unmatched`."""

    runtimes: pd.DataFrame
    unmatched: pd.DataFrame
    cutoff: float


def read_published(path: Path, instances: pd.DataFrame, cutoff: float | None = None) -> Published:
    """Read a long or wide sheet, and keep the runs on `instances` (`instance`, `gbd_hash`)."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file of runtimes")
    sheet = read_sheet(path, (*HASHES, *NAMES), heading_key)
    if not sheet.rows:
        raise InputError(f"{path}: the sheet lists no runs")
    layout = Layout(sheet)
    cutoff = _cutoff(layout, cutoff)

    hashes = layout.column(HASHES).str.lower()
    labels = list(map(Label, layout.column(NAMES).tolist(), hashes.tolist()))
    first_lines = dict(zip(reversed(labels), reversed(sheet.lines), strict=True))
    matcher = Matcher(instances, first_lines)
    matches = {label: matcher.match(label) for label in reversed(first_lines)}
    pairs = [
        (row, instance.name)
        for row, label in enumerate(labels)
        if not matches[label].reason
        for instance in matches[label].instances
    ]
    if not pairs:
        raise sheet.fault(0, f"{matches[labels[0]].reason}, and no other row matches an instance")
    rows = pd.DataFrame(pairs, columns=["row", "instance"]).join(
        layout.answers().rename("answer"), on="row"
    )
    runtimes = _runtimes(sheet, rows.join(layout.runs, on="row").reset_index(drop=True), cutoff)

    lacking = _lacking(instances, runtimes, matches)
    unmatched = unmatched_rows(layout.ignored, lacking, matches, first_lines)
    _announce(layout, runtimes, len(instances), cutoff)
    return Published(runtimes, typed(unmatched, SCHEMAS["unmatched"]), cutoff)


def _cutoff(layout: Layout, setting: float | None) -> float:
    sheet, cells = layout.sheet, layout.limits()
    stated = read_times(sheet, cells)["seconds"]
    for row in stated.index[~stated.between(0, float("inf"), "neither")]:
        raise sheet.fault(row, f"the cutoff '{cells[row]}' is not a positive number of seconds")
    if setting is None:
        if stated.nunique() != 1:
            raise InputError(
                f"{sheet.path}: the file states {'several cutoffs' if len(stated) else 'no cutoff'}"
                "; set runtimes.cutoff to the time limit of these runs, in seconds"
            )
        return float(stated.iloc[0])
    for row in stated.index[stated < setting]:
        raise sheet.fault(
            row, f"the run was stopped at {stated[row]:g} s; set runtimes.cutoff no higher"
        )
    return float(setting)


def _runtimes(sheet: Sheet, runs: pd.DataFrame, cutoff: float) -> pd.DataFrame:
    def refuse(bad: "pd.Series[bool]", cause: str) -> None:
        for run in runs[bad].head(1).to_dict("records"):
            raise sheet.fault(run["row"], cause.format_map(run))

    seconds, marker = runs["seconds"], runs["marker"]
    refuse(runs["solver"] == "", "the row names no solver")
    refuse(seconds.isna() & marker.isna(), "'{cell}' is not a time in seconds, for {solver}")
    said = [marker]
    for column in runs.filter(like="said_"):
        said.append(meanings(runs[column]))
        refuse(said[-1].isna(), f"unknown status '{{{column}}}'; use sat, unsat, ok or timeout")

    status = pd.Series("solved", runs.index, dtype="str")
    for word in reversed(_PRECEDENCE):
        for words in said:
            status = status.mask(words == word, word)
    answered = status.isin(["sat", "unsat"])
    refuse(answered & seconds.isna(), "{solver} has an answer but no time")
    status = status.mask(answered & runs["answer"].notna() & (status != runs["answer"]), "wrong")
    status = status.mask(status.isin(SOLVED) & ~(seconds < cutoff), "timeout")
    status = status.mask(status == "solved", runs["answer"].fillna("solved"))
    runs = runs.assign(
        status=status,
        cpu_seconds=seconds.clip(upper=cutoff).mask(status == "timeout", cutoff),
        cutoff=cutoff,
        checked=False,
        repetition=runs.groupby(["instance", "solver"]).cumcount(),
    )
    return typed(runs.sort_values(["instance", "solver", "repetition"]), SCHEMAS["runtimes"])


def _lacking(
    instances: pd.DataFrame, runtimes: pd.DataFrame, matches: dict[Label, Match]
) -> dict[str, str]:
    solvers = runtimes.groupby("instance")["solver"].nunique()
    partial = solvers.index[solvers < runtimes["solver"].nunique()]
    absent = without_rows(set(instances["instance"]) - set(solvers.index), matches)
    return absent | dict.fromkeys(partial, "some solvers have no row for it")


def _announce(layout: Layout, runtimes: pd.DataFrame, instances: int, cutoff: float) -> None:
    path = layout.sheet.path
    say(
        f"{path}: runtimes for {runtimes['instance'].nunique():,} of {instances:,} instances; "
        f"the solvers are {', '.join(sorted(runtimes['solver'].unique()))}"
    )
    if layout.ignored:
        say(f"{path}: not read as solvers: {', '.join(map(repr, layout.ignored))}")
    seconds = layout.runs["seconds"]
    longest = seconds.max()
    if longest < cutoff and (repeats := (seconds == longest).sum()) >= _SUSPICIOUS_REPEATS:
        say(
            f"{path}: {repeats:,} runs took exactly {longest:g} s, and none longer; if those are "
            f"timeouts, runtimes.cutoff ({cutoff:g}) is too high"
        )
