"""The declaration of a generator's parameter, as `name: Annotated[type, about(...)] = default`."""

from typing import Any

from pydantic import Field

from satscope.formula.cnf import MAX_CLAUSES


def about(description: str, least: float, most: float = MAX_CLAUSES) -> Any:
    """The help and the inclusive range of a number."""
    return Field(description=description, ge=least, le=most)


def switch(description: str) -> Any:
    """The help of a parameter that is off unless asked for."""
    return Field(description=description)
