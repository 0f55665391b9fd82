"""Settings typed as `name=value`, `section.name=value` or `section.name.key=value`."""

import re

_NAME = re.compile(r"[A-Za-z_][\w-]+")


def split_assignment(word: str) -> tuple[list[str], str] | None:
    """Up to three names and the value, or None. The third, such as a solver's, may hold dots."""
    place, equals, value = word.partition("=")
    names = place.strip().split(".", 2)
    return (names, value) if equals and _NAME.fullmatch(names[0]) and all(names) else None
