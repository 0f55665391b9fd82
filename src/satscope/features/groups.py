"""The one table of feature groups, and the sets that users ask for by name."""

from collections.abc import Iterable

from satscope.errors import InputError
from satscope.features import structure
from satscope.features.graph import groups as graph_groups
from satscope.features.group import Group
from satscope.features.satzilla import base, probes
from satscope.settings import unknown

SETS: dict[str, tuple[Group, ...]] = {
    "structure": structure.GROUPS,
    "satzilla-base": base.GROUPS,
    "satzilla": (*base.GROUPS, *probes.GROUPS),
    "graph": graph_groups.GROUPS,
}


def groups_of(sets: Iterable[str]) -> list[Group]:
    """The groups of the named sets, each once and in the table's order; `all` names every set."""
    wanted = set(sets)
    for name in sorted(wanted - {*SETS, "all"}):
        raise InputError(unknown("feature set", name, [*SETS, "all"]))
    chosen = [groups for name, groups in SETS.items() if wanted & {name, "all"}]
    return list({group.name: group for groups in chosen for group in groups}.values())


def columns_of(groups: Iterable[Group], details: bool = True) -> dict[str, type]:
    """The features of all the groups, and then their details and costs if asked."""
    listed = list(groups)
    columns: dict[str, type] = {name: float for group in listed for name in group.features}
    for group in listed if details else ():
        columns |= group.columns()
    return columns
