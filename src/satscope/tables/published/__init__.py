"""Published runtimes, read from a sheet in place of running solvers."""

from satscope.tables.published.reader import Published, read_published

__all__ = ["Published", "read_published"]
