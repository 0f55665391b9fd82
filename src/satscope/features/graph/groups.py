"""The groups of the `graph` set."""

from satscope.features.group import Group

GROUPS: tuple[Group, ...] = ()
