"""What a selector decides, and what would come of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from satscope.studies.selection.scenario import Outcome, Scenario

Schedule = Sequence[tuple[int, float]]  # solvers in turn, each with its share of the time left


@dataclass(frozen=True)
class Decisions:
    """Run the `presolver` for some seconds, compute the `steps`, and follow a row's schedule.

    The steps run in the order given. Those not done after `patience` seconds yield no feature.
    """

    schedules: Sequence[Schedule]
    steps: tuple[int, ...] = ()
    presolver: tuple[int, float] | None = None
    patience: float = np.inf


def simulate(scenario: Scenario, decisions: Decisions) -> Outcome:
    """Every second counts: the presolver's, the features', and each slice that fails."""
    runs = scenario.runs
    needed = np.where(runs.solved, runs.seconds, np.inf)
    clock, finish = np.zeros(len(needed)), np.full(len(needed), np.inf)
    if decisions.presolver:
        solver, seconds = decisions.presolver
        finish = np.where(needed[:, solver] <= seconds, needed[:, solver], np.inf)
        clock += seconds
    stop = clock + decisions.patience
    for step in decisions.steps:
        clock += scenario.step_seconds[:, step]
        answered = scenario.presolved[:, step] & (clock <= stop)
        finish = np.where(answered, np.minimum(finish, clock), finish)
    clock = np.minimum(clock, stop)
    for row, schedule in enumerate(decisions.schedules):
        now, left = clock[row], runs.cutoff - clock[row]
        for solver, share in schedule:
            if needed[row, solver] <= share * left:
                finish[row] = min(finish[row], now + needed[row, solver])
                break
            now += share * left
    return Outcome(np.minimum(finish, runs.cutoff), finish <= runs.cutoff, runs.cutoff)
