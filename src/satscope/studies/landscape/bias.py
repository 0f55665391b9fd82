"""How far each sampler is from uniform, on a formula whose solutions are all known."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import chisquare

from satscope.solvers.asat import Asat
from satscope.solvers.tempering import Tempering
from satscope.solvers.walkers import FAIR, Solutions, Walkers
from satscope.studies.landscape import sources
from satscope.studies.landscape.networking import fingerprints
from satscope.studies.landscape.trial import NoResultError, Outcome, Trial

FEWEST, MOST = 10, 5000  # solutions
_SAMPLES_EACH, _WALK_SWEEPS = 10, 10
_RANKS = np.linspace(0, 1, 51)


def bias(trial: Trial) -> Outcome:
    """Figures 1 and 2. The survey neither enumerates nor floods, and `uniform` is the control."""
    index, _ = trial.first_solution()
    clusters = sources.enumerate_clusters(trial.formula, index, MOST)
    if clusters is None:
        raise NoResultError("too many solutions")
    every = np.concatenate([cluster.members for cluster in clusters])
    if len(every) < FEWEST:
        raise NoResultError("too few solutions")
    count, random = _SAMPLES_EACH * len(every), np.random.default_rng([trial.seed, 1])
    by_asat = _by_asat(trial, count, random)
    landscape = trial.survey(enumeration_limit=0, flood_limit=0)
    samplers = {
        "uniform": every[random.integers(len(every), size=count)],
        "asat": by_asat,
        "asat+walk": _walked(Walkers(index, by_asat), trial.seed) if len(by_asat) else by_asat,
        "tempering": Tempering(index, trial.seed).sample(count),
        "survey": landscape.sample(count, [trial.seed, 2]),
    }
    tests, curves = [], []
    for sampler, samples in samplers.items():
        status = landscape.status if sampler == "survey" else "complete"
        row = {"sampler": sampler, "status": status, "samples": len(samples)}
        if len(samples) < count:
            tests.append(row | {"status": "budget spent"})
            continue
        counts = multiplicities(every, samples)
        chi2, p = chisquare(counts)
        tests.append(row | {"reduced_chi2": chi2 / (len(every) - 1), "p": p})
        relative = np.quantile(counts, _RANKS) / _SAMPLES_EACH
        curves.append(pd.DataFrame(row | {"rank": _RANKS, "multiplicity": relative}))
    rows = pd.DataFrame(tests).assign(solutions=len(every), clusters=len(clusters))
    return Outcome(landscape.status, {"bias": rows, "multiplicities": pd.concat(curves)})


def multiplicities(every: Solutions, samples: Solutions) -> NDArray[np.intp]:
    """How often each of `every` is among the samples, in no particular order."""
    _, counts = np.unique(fingerprints(np.concatenate((every, samples))), return_counts=True)
    if len(counts) != len(every):
        raise RuntimeError("a sample does not satisfy the formula; this is a fault in satscope")
    return counts - 1


def _by_asat(trial: Trial, count: int, random: np.random.Generator) -> Solutions:
    """From independent starts, until one of them spends its budget."""
    asat, steps = Asat(trial.formula), int(1e7 * trial.settings.effort)
    found = []
    for seed in random.integers(2**62, size=count).tolist():
        if (model := asat.search(seed, steps)) is None:
            break
        found.append(model[1:] > 0)
    return np.array(found, np.bool_).reshape(-1, trial.formula.variables)


def _walked(walkers: Walkers, seed: int) -> Solutions:
    walkers.sweep([FAIR], _WALK_SWEEPS, seed)
    return walkers.solutions
