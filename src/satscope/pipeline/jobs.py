"""How every script of the workflow runs."""

from contextlib import AbstractContextManager

from satscope.errors import reported
from satscope.solvers.processes import die_with_parent


def job() -> AbstractContextManager[None]:
    """A job that outlived a killed run would race the next run for the same results."""
    die_with_parent()
    return reported()
