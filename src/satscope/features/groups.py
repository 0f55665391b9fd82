"""The one table of feature groups, and the sets that users ask for by name."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

from satscope.errors import InputError
from satscope.features import structure
from satscope.features.subject import Subject, Values
from satscope.settings import unknown


@dataclass(frozen=True)
class Group:
    """Columns that are computed, timed and stored together."""

    name: str
    version: int  # raise it whenever the values change, so that stored ones are not served
    compute: Callable[[Subject], Values]  # a column that it leaves out is null
    features: tuple[str, ...]
    details: Mapping[str, type] = field(default_factory=dict)  # never used for learning
    steps: tuple[str, ...] = ()  # the shared steps of `Subject` that it needs
    settings: tuple[str, ...] = ()  # every setting that affects its values

    def columns(self) -> dict[str, type]:
        costs = [f"{name}_seconds" for name in (*self.steps, self.name)]
        return dict.fromkeys(self.features, float) | {**self.details} | dict.fromkeys(costs, float)

    def measure(self, subject: Subject) -> Values:
        """A value for each column, the CPU costs included."""
        values, seconds = subject.timed(lambda: self.compute(subject))
        costs = {step: subject.step_seconds.get(step) for step in self.steps} | {self.name: seconds}
        values |= {f"{name}_seconds": cost for name, cost in costs.items()}
        return dict.fromkeys(self.columns()) | values


def _dimension(graph: str) -> Group:
    name, decay = f"dim_{graph}", f"decay_{graph}"
    return Group(
        name,
        version=1,
        compute=partial(structure.dimension, graph),
        features=(name,),
        details={
            **dict.fromkeys((f"{name}_r2", decay, f"{decay}_r2"), float),
            f"{name}_points": int,
            f"self_similarity_{graph}": str,
        },
        steps=("vig",),
        settings=("structure.max_clause_length", "structure.fit_radius"),
    )


_STRUCTURE = (
    Group(
        "alpha",
        version=1,
        compute=structure.alpha,
        features=("alpha",),
        details={"alpha_xmin": int, "alpha_ks": float, "alpha_fit": str},
        settings=("structure.xmin_candidates",),
    ),
    Group(
        "modularity",
        version=1,
        compute=structure.modularity,
        features=("modularity",),
        details={"communities": int, "long_clauses": int},
        steps=("vig",),
        settings=("structure.max_clause_length", "seed"),
    ),
    _dimension("vig"),
    _dimension("cvig"),
    Group(
        "clause_variable_ratio",
        version=1,
        compute=structure.clause_variable_ratio,
        features=("clause_variable_ratio",),
    ),
)

SETS: dict[str, tuple[Group, ...]] = {"structure": _STRUCTURE}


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
