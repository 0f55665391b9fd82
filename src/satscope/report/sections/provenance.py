"""The settings and versions behind the tables."""

import json
from collections.abc import Hashable
from typing import Any

import pandas as pd

from satscope.report.blocks import Column, Listing, Section
from satscope.report.run import Run
from satscope.tables.schema import SCHEMAS


def section(run: Run) -> Section:
    settings: dict[Hashable, Any] = {}
    for table in filter(run.has, SCHEMAS):
        settings |= pd.json_normalize(run.table(table).settings).to_dict("list")
    values = {
        name: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for name, (value,) in settings.items()
    }
    versions = run.table("features").about.get("versions", {})
    listings = [
        Listing(
            name,
            name.capitalize(),
            caption,
            [Column(key, key.capitalize()) for key in keys],
            pd.DataFrame(list(pairs.items()), columns=keys),
        )
        for name, caption, keys, pairs in (
            ("settings", "As recorded in the tables.", ["setting", "value"], values),
            ("versions", "The software that made the tables.", ["package", "version"], versions),
        )
        if pairs
    ]
    return Section("Settings", blocks=listings)
