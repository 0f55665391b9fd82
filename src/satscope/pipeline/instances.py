"""The instances of a run: from a folder, from a sheet, or the demonstration set."""

from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from satscope.errors import InputError
from satscope.formula.files import find_formulas, printable
from satscope.pipeline.demonstration import demonstration_set
from satscope.pipeline.download.settings import DownloadSettings
from satscope.pipeline.settings import Settings
from satscope.progress import say
from satscope.tables.sheet import read_sheet
from satscope.tables.spreadsheet import as_text
from satscope.tables.store import digest
from satscope.values import with_slashes

_EXPECTED = {
    **dict.fromkeys(("sat", "satisfiable", "s satisfiable", "10"), "sat"),
    **dict.fromkeys(("unsat", "unsatisfiable", "s unsatisfiable", "20"), "unsat"),
    **dict.fromkeys(("", "unknown", "?", "-", "na", "n/a"), None),
}


@dataclass(frozen=True)
class Instance:
    name: str  # the key of every table: the path below the folder, or as the sheet gives it
    path: str
    family: str | None
    expected: str | None = None  # sat or unsat
    unfetched: str | None = None  # why its download failed


def list_instances(settings: Settings, fetch: bool = False) -> list[Instance]:
    """Without `fetch`, the files of a download are listed but not fetched."""
    source = settings.instances
    if settings.download.wanted:
        instances = _downloaded(settings.download, fetch)
    elif source is None:
        instances = _demonstration(settings.results / "instances", settings.seed)
    elif source.is_dir():
        instances = _from_folder(source, [settings.results, settings.store_folder])
    elif not source.exists():
        raise InputError(f"instances: there is no folder or sheet at {source.absolute()}")
    elif source.suffix.lower() in (".csv", ".tsv", ".tab", ".txt"):
        instances = _from_sheet(source)
    else:
        raise InputError(f"instances: {source} is neither a folder nor a sheet saved as CSV or TSV")
    return sorted(instances, key=lambda instance: instance.name)


def _from_folder(folder: Path, exclude: list[Path]) -> list[Instance]:
    root = folder.resolve()
    return [
        Instance(printable(file.relative_to(root)), str(file), printable(file.parent.name))
        for file in find_formulas(root, exclude)
    ]


def _from_sheet(path: Path) -> list[Instance]:
    sheet, folder = read_sheet(path, ["path"]), path.absolute().parent
    if sheet.find(["family"]) is None and len(sheet.header) > 1:
        say(f"{path}: no column is named 'family', so families are not classified")
    spellings: dict[str, str] = {}
    found: dict[str, Instance] = {}
    cells = zip(sheet.column("path"), sheet.column("family"), sheet.column("expected"), strict=True)
    for row, (written, label, answer) in enumerate(cells):
        if answer.lower() not in _EXPECTED:
            raise sheet.fault(row, f"expected is '{answer}', but must be sat, unsat or empty")
        if not written or "\0" in written:
            raise sheet.fault(row, "the row has no path")
        name = with_slashes(written, folder).removeprefix("./")
        file = Path.home() / name[2:] if name.startswith("~/") else folder / name
        label = normalize("NFC", label[1:] if as_text(label[1:]) == label else label)
        family = spellings.setdefault(label.casefold(), label) or None
        instance = Instance(name, str(file), family, _EXPECTED[answer.lower()])
        if found.setdefault(name, instance) != instance:
            raise sheet.fault(row, f"{name} is listed twice, and the rows differ")
    if not found:
        raise InputError(f"{path}: the sheet lists no instances")
    if not any(Path(instance.path).is_file() for instance in found.values()):
        first = next(iter(found.values())).path
        raise InputError(
            f"{path}: none of the files exists, such as {first}; "
            "a relative path starts from the sheet's folder"
        )
    return list(found.values())


def _downloaded(settings: DownloadSettings, fetch: bool) -> list[Instance]:
    from satscope.pipeline.download.sources import read_list
    from satscope.pipeline.download.transfer import synchronize

    queries = [settings.query.strip()] if settings.query else []
    addresses = read_list(settings.list) if settings.list else []
    downloads = synchronize(queries, addresses, settings, dry_run=not fetch)
    if all(download.status == "failed" for download in downloads):
        raise InputError(f"download: no file could be fetched: {downloads[0].message}")
    folder = settings.folder.absolute()
    return [
        Instance(d.name, str(folder / d.name), d.entry.family, d.entry.expected, d.message)
        for d in downloads
    ]


def _demonstration(folder: Path, seed: int) -> list[Instance]:
    """Generate what is missing, in a folder that only this very set of formulas uses."""
    from satscope.formula.writer import write_dimacs

    demos = demonstration_set(seed)
    root = folder.absolute() / digest([(demo.name, demo.comment) for demo in demos])[:8]
    for demo in demos:
        if not (root / demo.name).exists():
            write_dimacs(demo.build(), root / demo.name, [demo.comment])
    return [
        Instance(demo.name, str(root / demo.name), demo.family, demo.expected) for demo in demos
    ]
