"""The groups of the `graph` set."""

from satscope.features.graph import communities, local, patterns, scales

GROUPS = (*scales.GROUPS, *local.GROUPS, *communities.GROUPS, *patterns.GROUPS)
