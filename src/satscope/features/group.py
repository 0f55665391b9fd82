"""A feature group: columns that are computed, timed and stored together."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from satscope.features.subject import SolvedError, Subject, Values


@dataclass(frozen=True)
class Group:
    name: str
    version: int  # raise it whenever the values change, so that stored ones are not served
    compute: Callable[[Subject], Values]  # a column that it leaves out is null
    features: tuple[str, ...]
    details: Mapping[str, type] = field(default_factory=dict)  # never used for learning
    steps: tuple[str, ...] = ()  # the shared steps of `Subject` that it needs
    settings: tuple[str, ...] = ()  # every setting that affects its values
    graphs_suffice: bool = False  # whether it never reads the formula itself

    def columns(self) -> dict[str, type]:
        costs = [f"{name}_seconds" for name in (*self.steps, self.name)]
        numbers = (
            dict.fromkeys(self.features, float) | {**self.details} | dict.fromkeys(costs, float)
        )
        return numbers | {f"{self.name}_status": str}

    def measure(self, subject: Subject) -> Values:
        """A value for each column, the CPU costs and the status included."""
        values, seconds = subject.timed(lambda: self._attempt(subject))
        costs = {step: subject.step_seconds.get(step) for step in self.steps} | {self.name: seconds}
        values |= {f"{name}_seconds": cost for name, cost in costs.items()}
        return dict.fromkeys(self.columns()) | {f"{self.name}_status": "ok"} | values

    def _attempt(self, subject: Subject) -> Values:
        try:
            return self.compute(subject)
        except SolvedError:
            return {f"{self.name}_status": "solved"}
