"""Join a track's files, runtimes and ASlib scenario, and run the paper's experiment on them.

The studies run on up to two populations, each with a folder of tables: `files`, the instances
whose formula was read, and `track`, all that are named, if those are more.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from satscope.atomic import write_text
from satscope.pipeline.settings import Settings
from satscope.pipeline.track import join_files, roster
from satscope.studies.feature_sets import THE_FIVE, FeatureSet, computed_sets
from satscope.studies.paper import Experiment
from satscope.tables.aslib import read_aslib
from satscope.tables.parquet import read_table, typed, write_table
from satscope.tables.published import read_published
from satscope.tables.published.join import Label
from satscope.tables.schema import SCHEMAS

_SATZILLA = "satzilla"
_SIZES = {"variables": "satzilla/nvarsOrig", "clauses": "satzilla/nclausesOrig"}
_KINDS: dict[str, type] = {"i": int, "f": float, "b": bool}


def run_experiment(request: Path, folder: Path, threads: int) -> None:
    """Write the tables in `folder`, from those of the measured files in its parent."""
    job = json.loads(request.read_bytes())
    settings = Settings.parse(job["settings"])
    measured = {name: read_table(folder.with_name(f"{name}.parquet")) for name in job["stages"]}
    files = measured["features"].rows if measured else typed(pd.DataFrame(), SCHEMAS["features"])
    track = _track(settings, files)
    features = _features(track, files)
    own = [each for each in computed_sets(files) if each.name in (THE_FIVE.name, _SATZILLA)]
    given: list[FeatureSet] = []
    runtimes = typed(pd.DataFrame(), SCHEMAS["runtimes"])
    if settings.paper.scenario:
        values, satzilla, runtimes = _from_scenario(settings.paper.scenario)
        features, given = features.join(values, on="instance"), [satzilla]
        track["in_scenario"] = features[list(satzilla.columns)].notna().any(axis=1)
        for ours, theirs in _SIZES.items():
            features[ours] = features[ours].astype(float).fillna(features.get(theirs, np.nan))
        own = [replace(s, name="satzilla-recomputed") if s.name == _SATZILLA else s for s in own]
    if table := settings.runtimes.published:
        hashes = track.assign(gbd_hash=track["hash"].fillna(track["gbd_hash"]))
        published = read_published(table, hashes, settings.runtimes.cutoff)
        runtimes = published.runtimes
        write_table(folder / "unmatched.parquet", published.unmatched, job["settings"])

    kept, read = ~track["left_out"], track["gbd_hash"].notna()
    populations = {"files": (kept & read, [*own[:1], *given, *own[1:]])}
    if (kept & ~read).any():
        populations["track"] = kept, given
    experiment = Experiment(settings.classification, settings.portfolio, settings.seed, threads)
    for population, (members, sets) in populations.items():
        if members.any():
            for name, rows in experiment.run(features[members], runtimes, sets).items():
                write_table(folder / population / f"{name}.parquet", rows, job["settings"])
    for name, source in measured.items():
        rows = _renamed(source.rows, track)
        schema = {str(key): _KINDS.get(rows[key].dtype.kind, str) for key in rows}
        path = folder / "files" / f"{name}.parquet"
        write_table(path, rows, source.settings, schema=schema, about=source.about)

    track = track.assign(read=read, has_runtimes=track["instance"].isin(runtimes["instance"]))
    origin = settings.runtimes.published or settings.paper.scenario
    about: dict[str, object] = {
        "runtimes": origin and origin.resolve().name,
        "published": bool(table),
    }
    about["without_size"] = int((kept & features["variables"].isna()).sum())
    write_table(folder / "track.parquet", track, job["settings"], about=about)
    write_text(Path(job["notes"]), "\n".join(_notes(track, settings)))


def _track(settings: Settings, files: pd.DataFrame) -> pd.DataFrame:
    """A row an instance. Its family is its id's folder in a scenario, and else its file's."""
    labels = roster(settings) or [Label(name, "") for name in files["instance"]]
    track = join_files(labels, files).drop_duplicates("instance", ignore_index=True)
    track = track.join(files.set_index("instance")[["family", "gbd_hash"]], on="file")
    folders = track["instance"].str.extract(r"([^/\\]+)[/\\][^/\\]+$", expand=False)
    first, second = folders, track["family"]
    family = first.fillna(second) if settings.paper.scenario else second.fillna(first)
    left_out = family.str.casefold().isin([name.casefold() for name in settings.paper.left_out])
    return track.assign(family=family, left_out=left_out)


def _features(track: pd.DataFrame, files: pd.DataFrame) -> pd.DataFrame:
    """The studies know a formula by `gbd_hash`, which here is the name of its first copy.

    Their folds and ties thus do not depend on which files are at hand.
    """
    first_copy = track.groupby("gbd_hash")["instance"].transform("first")
    measures = files.set_index("instance").drop(columns=["family", "gbd_hash"])
    return (
        track[["instance", "family", "file"]]
        .assign(gbd_hash=first_copy.fillna(track["instance"]))
        .join(measures, on="file")
    )


def _from_scenario(folder: Path) -> tuple[pd.DataFrame, FeatureSet, pd.DataFrame]:
    """The features by id, their set, and the runtimes. As in the paper, every step is bought."""
    aslib = read_aslib(folder)
    values = aslib.features.add_prefix(f"{_SATZILLA}/")
    costs = {"scenario_seconds": aslib.costs.sum(axis=1)} if aslib.costs.any(axis=None) else {}
    statuses = aslib.statuses.where(aslib.solved, "timeout").replace("ok", "solved").stack()
    runs = pd.DataFrame({"status": statuses, "cpu_seconds": aslib.seconds.stack()})
    runs = runs.rename_axis(["instance", "solver"]).reset_index()
    return (
        values.assign(**costs),
        FeatureSet(_SATZILLA, tuple(values.columns), tuple(costs)),
        typed(runs.assign(cutoff=aslib.description.cutoff), SCHEMAS["runtimes"]),
    )


def _renamed(rows: pd.DataFrame, track: pd.DataFrame) -> pd.DataFrame:
    """The rows on the track's files, in the track's families."""
    families = track.dropna(subset="file").drop_duplicates("file").set_index("file")["family"]
    rows = rows[rows["instance"].isin(families.index)]
    return rows.assign(family=rows["instance"].map(families)) if "family" in rows else rows


def _notes(track: pd.DataFrame, settings: Settings) -> Iterator[str]:
    paper = settings.paper
    yield (
        f"paper: of the {paper.size or len(track):,} instances of {paper.track}, "
        f"{len(track):,} are named, {track['read'].sum():,} have a formula and "
        f"{track['has_runtimes'].sum():,} have runtimes; see {settings.results / 'paper.html'}"
    )
