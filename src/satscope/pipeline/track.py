"""Which instances make up a competition's track, and which of the user's files they are.

A scenario names them; without one, the table of runtimes does; without either, the files do.
"""

from collections.abc import Sequence

import pandas as pd

from satscope.errors import InputError
from satscope.pipeline.instances import Instance, list_instances
from satscope.pipeline.settings import Settings
from satscope.progress import say
from satscope.tables.aslib import read_aslib
from satscope.tables.published.join import Label, Matcher
from satscope.tables.published.layout import HASHES, NAMES, Layout, heading_key
from satscope.tables.sheet import read_sheet


def roster(settings: Settings) -> list[Label]:
    """The instances that the scenario or else the table names; none without either."""
    paper, table = settings.paper, settings.runtimes.published
    if paper.scenario:
        ids = list(read_aslib(paper.scenario).features.index)
        labels = [Label(name, "") for name in ids if name.startswith(paper.prefix)]
        if not labels:
            raise InputError(
                f"paper.prefix: no id in {paper.scenario} starts with '{paper.prefix}'; "
                f"the first is '{ids[0]}'"
            )
        _check_size(settings, len(labels), f"{paper.scenario} has", "narrow paper.prefix")
        return sorted(labels)
    if not table:
        return []
    if not table.is_file():
        raise InputError(f"runtimes.published: there is no file at {table}")
    layout = Layout(read_sheet(table, (*HASHES, *NAMES), heading_key))
    named = set(map(Label, layout.column(NAMES), layout.column(HASHES).str.lower()))
    named.discard(Label("", ""))
    _check_size(settings, len(named), f"{table} names", "keep only the track's rows")
    return sorted(named)


def track_files(settings: Settings, fetch: bool = False) -> list[Instance]:
    """The files to measure: never the demonstration set, nor those that the roster rules out."""
    labels = roster(settings)
    if not settings.has_instances:
        if not labels:
            raise InputError(
                f"nothing of {settings.paper.track} is at hand; set instances (its CNF files), "
                "runtimes.published (a table of runtimes) or paper.scenario (an ASlib folder)"
            )
        return []
    files, origin = list_instances(settings, fetch), settings.instances or "the download"
    if not labels:
        advice = "give a folder of only its files, or a scenario or runtimes that name them"
        _check_size(settings, len(files), f"{origin} has", advice)
    if not labels or any(label.hash for label in labels):  # a hash is known only after reading
        return files
    unread = pd.DataFrame({"instance": [file.name for file in files], "gbd_hash": None})
    matcher = Matcher(unread, labels)
    close = {file.name for label in labels for file in matcher.match(label).instances}
    say(f"{origin}: {len(close):,} of {len(files):,} files are named in the track")
    return [file for file in files if file.name in close]


def join_files(labels: Sequence[Label], features: pd.DataFrame) -> pd.DataFrame:
    """A row for each label: its `file` among the instances of `features`, or the `reason`."""
    matcher = Matcher(features, labels)
    rows = []
    for label in labels:
        match = matcher.match(label)
        file = match.instances[0].name if match.instances and not match.reason else None
        reason = match.reason if match.instances and match.reason else None
        rows.append((label.name or label.hash, label.hash or None, file, reason))
    return pd.DataFrame(rows, columns=["instance", "hash", "file", "reason"], dtype="str")


def _check_size(settings: Settings, found: int, source: str, advice: str) -> None:
    paper = settings.paper
    if paper.size and found > paper.size:
        raise InputError(
            f"{source} {found:,} instances, but {paper.track} has {paper.size:,}; "
            f"{advice}, or change paper.size"
        )
