"""What a study leaves in `work/NAME.notes` for the run's last lines."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from satscope.pipeline.record import is_of_this_run

_COMPUTED = re.compile(r"^(\w+: computed )[\d,]+")


def tally(study: str, computed: int, unit: str, statuses: Sequence[str]) -> str:
    """The first line of the notes. `statuses` has an entry for each result, new or stored."""
    counts = ", ".join(f"{number:,} {status}" for status, number in Counter(statuses).most_common())
    return f"{study}: computed {computed:,} of {len(statuses):,} {unit}; {counts}"


def read_notes(notes: Path) -> list[str]:
    """An earlier run's notes still hold, but this run computed none of their results."""
    text = notes.read_text(encoding="utf-8")
    if not is_of_this_run(notes, notes.parent):
        text = _COMPUTED.sub(r"\g<1>0", text)
    return text.splitlines()
