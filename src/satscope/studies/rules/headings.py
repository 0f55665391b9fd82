"""How a column that the user names is matched with a table's headings."""

from unicodedata import normalize


def folded(heading: object) -> str:
    return normalize("NFC", str(heading)).strip().casefold()
