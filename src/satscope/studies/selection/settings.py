"""The settings of the selection study. `config.yaml` says how to choose each."""

from satscope.settings import Section
from satscope.values import Keywords, UserPath


class SelectionSettings(Section):
    """No `selectors` means all. Planning checks their names, since that loads scikit-learn."""

    scenario: UserPath | None = None
    selectors: Keywords = ()
