"""The tables of the decomposition study. `docs/decomposition.md` says what they mean."""

_OUTCOME: dict[str, type] = {"status": str, "message": str}
_SCORE: dict[str, type] = {"satisfied_fraction": float, "unsatisfied": int, "seconds": float}

COUNTERS = (
    "clusters",
    "dpll_clusters",
    "bso_clusters",
    "largest_cluster",
    "clustered_variables",
    "noise_variables",
    "simplified_variables",
    "propagated_variables",
)
BOX = ("minimum", "lower_quartile", "median", "upper_quartile", "maximum")

TABLES: dict[str, dict[str, type]] = {
    "decomposition": {
        "instance": str,
        "method": str,
        **_OUTCOME,
        **_SCORE,
        **dict.fromkeys((*COUNTERS, "steps"), int),
    },
    "decomposition_radii": {
        "instance": str,
        "neighbourhood": str,
        "radius": int,
        "variant": str,
        **_OUTCOME,
        **_SCORE,
        **dict.fromkeys(COUNTERS, int),
    },
    "decomposition_cdcl": {
        "instance": str,
        "phases": str,
        **_OUTCOME,
        "conflicts": int,
        "seconds": float,
    },
    "decomposition_instances": {
        "instance": str,
        "family": str,
        **_OUTCOME,
        "variables": int,
        "clauses": int,
        "gbd_hash": str,
        "counted": bool,
        "kind": str,
        "concentration": float,
        **dict.fromkeys(BOX, int),
    },
    "decomposition_cells": {
        "instance": str,
        **dict.fromkeys(("side", "clause_band", "variable_band", "literals"), int),
    },
    "decomposition_comparisons": {
        **dict.fromkeys(("measure", "rival", "kind"), str),
        **dict.fromkeys(("formulas", "wins", "losses"), int),
        **dict.fromkeys(("ours", "theirs", "gain", "gain_low", "gain_high"), float),
    },
}
