"""SATzilla's 50 base features."""

from satscope.features.group import Group

GROUPS: tuple[Group, ...] = ()
