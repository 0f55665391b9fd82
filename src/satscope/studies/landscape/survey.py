"""The cluster survey: draw solutions, network them, size the clusters, until no weight is added."""

from itertools import islice

import numpy as np

from satscope.errors import InputError
from satscope.formula.cnf import Formula
from satscope.formula.simplify import Index
from satscope.solvers.asat import Asat
from satscope.solvers.walkers import FAIR, LANES, WORDS, Solutions, Walkers, sweep_cost
from satscope.studies.landscape import sources
from satscope.studies.landscape.clusters import Cluster, Landscape, Status, weights_of
from satscope.studies.landscape.networking import fingerprints, network
from satscope.studies.landscape.settings import SurveySettings
from satscope.studies.landscape.sizes import INTEGRATION_SWEEPS, flood, integrate

VERSION = 1  # raise it whenever a survey's values change, so that stored trials are not served
MAX_VARIABLES = 100_000
_FEWEST, _MOST = 512, 50_000  # solutions in a survey
_WHILE_CHEAP = 4096, 2e6  # the first round goes on to so many solutions, within so many flips
_KEPT = 16  # members of a cluster that take part in networking
_ROUGH, _LIGHT = 4, 256  # sweeps a level: in a first estimate, and at most for a light cluster
_WELL_SIZED, _HEAVY = 400, 64  # of the largest clusters
_SETTLED = 0.02  # the change in ln(size) at which an estimate stands
_WORK = 2e11  # literals read, in all
_CELLS = 1 << 28  # variables times solutions, in any one array


def survey(formula: Formula, settings: SurveySettings, seed: int = 0) -> Landscape:
    if formula.variables > MAX_VARIABLES:
        raise InputError(
            f"{formula.variables:,} variables are past a survey's limit of {MAX_VARIABLES:,}"
        )
    asat = Asat(formula)
    if asat.has_empty_clause:
        return Landscape("unsatisfiable", formula, asat.index, [])
    if not formula.variables:
        return Landscape(
            "exact", formula, asat.index, [Cluster.counted(np.zeros((1, 0), np.bool_))]
        )

    def landscape(status: Status, clusters: list[Cluster], drawn: int = 0) -> Landscape:
        return Landscape(status, formula, asat.index, _largest_first(clusters), drawn)

    room = _CELLS // formula.variables
    limit = min(settings.enumeration_limit, room)
    if limit and (every := sources.enumerate_clusters(formula, asat.index, limit)) is not None:
        return landscape("exact" if every else "unsatisfiable", every)

    random = np.random.default_rng(seed)
    source = sources.solutions(formula, asat, settings.effort, random)
    state, drawn, most = (
        _Survey(asat.index, settings, random),
        0,
        min(room, _MOST * settings.effort),
    )
    try:
        batch = list(islice(source, _FEWEST))
    except sources.UnsatisfiableError:
        return landscape("unsatisfiable", [])
    while batch and len(batch) < min(most, _WHILE_CHEAP[0]) and 0 < asat.flips < _WHILE_CHEAP[1]:
        if not (more := list(islice(source, 64))):
            break
        batch += more
    while batch:
        state.add(np.array(batch), drawn)
        drawn += len(batch)
        # Until the large clusters are sized well, the small ones seem to weigh more than they do.
        state.settle(0.1)
        if drawn >= _FEWEST and state.late_weight(drawn) <= settings.tolerance:
            state.settle(0.7, join_patiently=True)
            if state.late_weight(drawn) <= settings.tolerance:
                return landscape("complete", state.clusters, drawn)
        batch = list(islice(source, drawn // 2)) if drawn < most and state.sweeps_left > 0 else []
    return landscape("incomplete" if drawn else "budget spent", state.clusters, drawn)


class _Survey:
    """The clusters so far. Work is counted in sweeps of a block of walkers."""

    def __init__(self, index: Index, settings: SurveySettings, random: np.random.Generator) -> None:
        self.index, self.settings, self.random = index, settings, random
        self.clusters: list[Cluster] = []
        self.sweeps_left = settings.effort * _WORK / sweep_cost(index)
        # The slowest walks take a time that grows steeply with the size of the formula.
        self.settling_left = min(
            self.sweeps_left / 2, settings.effort * 80 * max(100, index.variables) ** 2
        )

    def late_weight(self, drawn: int) -> float:
        """The paper's stopping rule: the rise in weight over the last half of the solutions."""
        is_late = [2 * cluster.first_seen >= drawn for cluster in self.clusters]
        late = float(weights_of(self.clusters)[is_late].sum())
        return late / max(1 - late, 1e-300)

    def add(self, solutions: Solutions, drawn_before: int) -> None:
        walkers = Walkers(self.index, solutions)
        walkers.sweep([FAIR], self._affordable(64, len(solutions)), self._seed())
        fresh = [
            Cluster(member[None], -np.inf, first_seen=drawn_before + at)
            for at, member in enumerate(walkers.solutions)
        ]
        self._join([*self.clusters, *fresh], 64)
        unsized = [cluster for cluster in self.clusters if not cluster.sweeps and not cluster.exact]
        self._integrate(
            unsized, 1, self._affordable(_ROUGH, 64 * INTEGRATION_SWEEPS * len(unsized))
        )
        self._flood([c for c in unsized if c.log_size < np.log(max(1, self.settings.flood_limit))])
        while rough := self._rough():
            sweeps = min(cluster.sweeps for cluster in rough)
            rough = [cluster for cluster in rough if cluster.sweeps == sweeps]
            if self._affordable(4 * sweeps, 64 * INTEGRATION_SWEEPS * len(rough)) < 4 * sweeps:
                break
            self._integrate(rough, 1, 4 * sweeps)

    def _rough(self) -> list[Cluster]:
        """The clusters whose size still moves in short walks. Of very many, only the heaviest."""
        ranked = _largest_first(self.clusters)[:_WELL_SIZED]
        return [c for c in ranked if not c.exact and c.sweeps < _LIGHT and c.change > _SETTLED]

    def settle(self, share: float, join_patiently: bool = False) -> None:
        """Lengthen the walks where the weight is least sure; they may turn out to join clusters.

        It spends at most that `share` of what is left for this.
        """
        self._join_heaviest(1024 if join_patiently else 256)
        reserve = (1 - share) * self.settling_left
        while True:
            doubts = weights_of(self.clusters) * [
                max(c.change, 0.1 * (0 < c.sweeps < 1024)) for c in self.clusters
            ]
            costs = np.array([4 * max(1, c.sweeps) * INTEGRATION_SWEEPS for c in self.clusters])
            doubts[costs > self.settling_left - reserve] = 0
            if doubts.sum() < _SETTLED:
                break
            chosen = int(np.argmax(doubts / np.sqrt(costs)))
            self.settling_left -= costs[chosen]
            self._integrate([self.clusters[chosen]], WORDS, 4 * self.clusters[chosen].sweeps)
            if self.clusters[chosen].change > 0.5:
                self._join_heaviest(16)
        self._join_heaviest(256)
        if join_patiently:
            self._join(self.clusters, 256)

    def _join_heaviest(self, longest: int) -> None:
        """A heavy cluster that is listed twice counts twice, so those get many walkers each."""
        ranked = _largest_first(self.clusters)
        self._join(ranked[:_HEAVY], longest)
        self.clusters += ranked[_HEAVY:]

    def _join(self, clusters: list[Cluster], longest: int) -> None:
        kept = [
            c.members[self.random.integers(len(c.members), size=min(_KEPT, len(c.members)))]
            for c in clusters
        ]
        labels = np.repeat(np.arange(len(kept)), list(map(len, kept)))
        longest = self._affordable(longest, 100 * len(kept))
        joined, work = network(self.index, np.concatenate(kept), labels, longest, self.random)
        self.sweeps_left -= work
        parts: dict[int, list[Cluster]] = {}
        for label, cluster in zip(joined.tolist(), clusters, strict=True):
            parts.setdefault(label, []).append(cluster)
        self.clusters = [_merged(each) for each in parts.values()]

    def _integrate(self, clusters: list[Cluster], words: int, sweeps: int) -> None:
        step = max(1, _CELLS // (64 * words * self.index.variables))
        for some in (clusters[at : at + step] for at in range(0, len(clusters), step)):
            origins = np.array([self._origin(cluster, words == WORDS) for cluster in some])
            sizes, ends = integrate(self.index, origins, words, sweeps, self._seed())
            self.sweeps_left -= -(-len(ends) // LANES) * sweeps * INTEGRATION_SWEEPS
            for cluster, size, members in zip(some, sizes, np.split(ends, len(some)), strict=True):
                cluster.change = min(10.0, abs(float(size) - cluster.log_size))
                cluster.members, cluster.log_size, cluster.sweeps = members, float(size), sweeps

    def _origin(self, cluster: Cluster, carefully: bool) -> Solutions:
        """From a member in a side chamber, the walkers would be slow to find the rest."""
        count = 32 if carefully else 1
        candidates = cluster.members[self.random.integers(len(cluster.members), size=count)]
        if carefully:
            return np.asarray(
                candidates[integrate(self.index, candidates, 1, _ROUGH, self._seed())[0].argmax()]
            )
        return np.asarray(candidates[0])

    def _flood(self, clusters: list[Cluster]) -> None:
        """Count the small ones exactly. One that then shows up twice is merged."""
        limit = min(self.settings.flood_limit, _CELLS // 64 // self.index.variables)
        left = self.settings.effort * 3e8 / sweep_cost(self.index) * 4
        for cluster in sorted(clusters, key=lambda c: c.log_size) if limit else ():
            if left < np.exp(cluster.log_size):
                break
            members = flood(self.index, cluster.members[0], limit)
            left -= limit if members is None else len(members)
            if members is not None:
                cluster.members, cluster.log_size = members, float(np.log(len(members)))
                cluster.exact, cluster.sweeps, cluster.change = True, 0, 0.0
        same: dict[object, list[Cluster]] = {}
        for cluster in self.clusters:
            name = (
                np.sort(fingerprints(cluster.members))[0].tobytes()
                if cluster.exact
                else id(cluster)
            )
            same.setdefault(name, []).append(cluster)
        self.clusters = [_merged(each) for each in same.values()]

    def _affordable(self, sweeps: int, lanes: int) -> int:
        """`sweeps`, or fewer if so many lanes would take over a tenth of the budget left."""
        return int(np.clip(self.sweeps_left / 10 / (1 + lanes / LANES), 1, sweeps))

    def _seed(self) -> int:
        return int(self.random.integers(2**62))


def _largest_first(clusters: list[Cluster]) -> list[Cluster]:
    return sorted(clusters, key=lambda cluster: -cluster.log_size)


def _merged(parts: list[Cluster]) -> Cluster:
    """Estimates are too low if anything, so the largest stands for the whole."""
    best = max(parts, key=lambda part: (part.exact, part.log_size))
    best.first_seen = min(part.first_seen for part in parts)
    if best.log_size == -np.inf and len(parts) > 1:
        best.members = np.concatenate([part.members for part in parts])
    return best
