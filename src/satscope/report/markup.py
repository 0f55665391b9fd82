"""Sections as one HTML page that needs no other file and no network."""

from collections.abc import Sequence

import jinja2
import vl_convert

from satscope import __version__
from satscope.report.blocks import Figure, Listing, Section
from satscope.report.charts import specification
from satscope.report.summary import Summary

_PAGE_ROWS = 15
_UNPAGED_ROWS = 35
_EXPORTS = "window.vegaEmbed = vegaEmbed;"


def to_html(
    title: str, lead: str, summary: Summary, sections: Sequence[Section], paper: bool = True
) -> str:
    """`paper` says whether the page names each block's file in the folder for a paper."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("satscope.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters |= {"specification": specification, "cells": _cells}
    templates.tests |= {
        "figure": lambda block: isinstance(block, Figure),
        "listing": lambda block: isinstance(block, Listing),
    }
    drawn = any(isinstance(block, Figure) for section in sections for block in section.blocks)
    return templates.get_template("page.html").render(
        title=title,
        lead=lead,
        paper=paper,
        version=__version__,
        summary=summary,
        sections=[section for section in sections if section.blocks],
        page_rows=_PAGE_ROWS,
        unpaged_rows=_UNPAGED_ROWS,
        vega=vl_convert.javascript_bundle(_EXPORTS) if drawn else "",
    )


def _cells(listing: Listing) -> list[tuple[str, ...]]:
    return list(zip(*(column.cells(listing.rows) for column in listing.columns), strict=True))
