"""Keep a spreadsheet from running a CSV cell as a formula."""

_FORMULA_STARTS = ("=", "+", "-", "@")


def as_text(value: str) -> str:
    """`value`, behind an apostrophe if a spreadsheet would evaluate it. Not for numbers."""
    evaluated = value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
    return f"'{value}" if evaluated else value
