"""SATzilla's groups beyond the base features."""

from satscope.features.group import Group

GROUPS: tuple[Group, ...] = ()
