"""The account of what a user's sheet and the instances do not have in common."""

from collections.abc import Collection, Mapping

import pandas as pd

from satscope.tables.published.join import Label, Match
from satscope.tables.schema import SCHEMAS


def without_rows(names: Collection[str], matches: Mapping[Label, Match]) -> dict[str, str]:
    """Why each of the instances `names` has no row."""
    near = {i.name: match.reason for match in matches.values() for i in match.instances}
    return {name: near.get(name, "the file has no row for it") for name in names}


def unmatched_rows(
    columns: Mapping[str, str],
    instances: Mapping[str, str],
    matches: Mapping[Label, Match],
    lines: Mapping[Label, int],
) -> pd.DataFrame:
    """`columns` and `instances` give a reason for each name, and `lines` each row's first line."""
    rows = [
        *(("column", heading, None, reason) for heading, reason in columns.items()),
        *(("instance", name, None, instances[name]) for name in sorted(instances)),
        *(
            ("row", label.name or label.hash, lines[label], matches[label].reason)
            for label in sorted(matches, key=lines.__getitem__)
            if matches[label].reason
        ),
    ]
    return pd.DataFrame(rows, columns=[*SCHEMAS["unmatched"]])
