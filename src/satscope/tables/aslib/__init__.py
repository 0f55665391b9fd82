"""Scenarios of ASlib, the algorithm selection library, as plain data frames."""

from satscope.tables.aslib.description import Description, FeatureStep
from satscope.tables.aslib.holes import summarise_holes
from satscope.tables.aslib.reader import Aslib, read_aslib
from satscope.tables.aslib.writer import write_aslib

__all__ = ["Aslib", "Description", "FeatureStep", "read_aslib", "summarise_holes", "write_aslib"]
