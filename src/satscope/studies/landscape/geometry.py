"""The experiments that read a survey: its clusters, and the distances between its samples."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import pdist, squareform

from satscope.studies.landscape.sizes import flood
from satscope.studies.landscape.trial import Outcome, Trial

_COUNTED = 100_000  # the largest cluster whose estimate is checked
_WARD_SAMPLES, _OVERLAP_SAMPLES = 64, 500


def sizes(trial: Trial) -> Outcome:
    """Figure 8: the estimator's size of each cluster, beside a count where that is possible."""
    landscape = trial.survey(enumeration_limit=0, flood_limit=0)
    floods = (flood(landscape.index, c.members[0], _COUNTED) for c in landscape.clusters)
    rows = {
        "estimated": np.exp([cluster.log_size for cluster in landscape.clusters]),
        "counted": [np.nan if members is None else len(members) for members in floods],
    }
    return Outcome(landscape.status, {"sizes": pd.DataFrame(rows)})


def complexity(trial: Trial) -> Outcome:
    """Figures 11 and 12. Enumeration would add tiny clusters at high ratios only, so it is off."""
    landscape = trial.survey(enumeration_limit=0)
    row = {
        "clusters": len(landscape.clusters),
        "complexity": np.log(len(landscape.clusters)) / trial.formula.variables,
        "largest_weight": landscape.weights[0],
        "log_solutions": landscape.log_count,
    }
    return Outcome(landscape.status, {"complexity": pd.DataFrame([row])})


def overlaps(trial: Trial) -> Outcome:
    """Figure 13: the share of the pairs of samples that agree in each share of the variables."""
    landscape, variables = trial.survey(), trial.formula.variables
    distances = pdist(landscape.sample(_OVERLAP_SAMPLES, [trial.seed, 1]), "cityblock")
    counts = np.bincount(variables - distances.astype(np.intp), minlength=variables + 1)
    rows = {"overlap": np.arange(variables + 1) / variables, "share": counts / len(distances)}
    return Outcome(landscape.status, {"overlaps": pd.DataFrame(rows)})


def ward(trial: Trial) -> Outcome:
    """Figure 10. Sample i of the tree's order stands at i + 1/2."""
    landscape = trial.survey()
    samples = landscape.sample(_WARD_SAMPLES, [trial.seed, 1]).astype(np.float64)
    tree = dendrogram(linkage(samples, "ward"), no_plot=True)
    distances = squareform(pdist(samples[tree["leaves"]], "hamming"))
    rows, columns = np.indices(distances.shape).reshape(2, -1)
    matrix = pd.DataFrame({"row": rows, "column": columns, "distance": distances.ravel()})
    places, heights = np.array(tree["icoord"]) / 10, np.array(tree["dcoord"])
    links, corners = np.indices(places.shape).reshape(2, -1)
    lines = {"link": links, "corner": corners, "place": places.ravel(), "height": heights.ravel()}
    return Outcome(landscape.status, {"distances": matrix, "dendrograms": pd.DataFrame(lines)})
