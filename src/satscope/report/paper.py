"""The files for a paper: each listing as LaTeX and CSV, and each figure as PDF."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd
import vl_convert

from satscope.atomic import replacing, write_text
from satscope.report.blocks import Figure, Listing, Section
from satscope.report.charts import specification
from satscope.report.latex import to_latex
from satscope.tables.spreadsheet import as_text


def write_paper(sections: Iterable[Section], folder: Path, owner: str) -> None:
    """Write the files, and delete those that `owner` wrote before and no longer writes.

    A hidden manifest holds the digest of each file, so one that the user has edited or put
    there is never deleted.
    """
    files = dict(_files(sections))
    manifest = folder / f".{owner}.files.json"
    earlier = _read_manifest(manifest)
    for path in list(folder.glob("*")):
        stale = path.name in earlier and path.name not in files and path.is_file()
        if stale and _digest(path.read_bytes()) == earlier[path.name]:
            path.unlink()
    for name, content in files.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)
    write_text(manifest, json.dumps({name: _digest(content) for name, content in files.items()}))


def _files(sections: Iterable[Section]) -> Iterator[tuple[str, bytes]]:
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, Listing):
            yield f"{block.name}.tex", to_latex(block).encode()
            yield f"{block.name}.csv", _to_csv(block.rows).encode()
        elif isinstance(block, Figure):
            pdf = vl_convert.vegalite_to_pdf(specification(block), allowed_base_urls=[])
            yield f"{block.name}.pdf", pdf


def _to_csv(rows: pd.DataFrame) -> str:
    texts = rows.select_dtypes(["str", "object"]).astype("str")
    guarded = {str(name): texts[name].map(as_text, na_action="ignore") for name in texts}
    return rows.assign(**guarded).to_csv(index=False, lineterminator="\r\n")


def _read_manifest(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
