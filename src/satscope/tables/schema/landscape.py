"""The tables of the solution-space experiments."""

_POINT = {"variables": int, "ratio": float, "seed": int, "status": str}

TABLES: dict[str, dict[str, type]] = {
    "landscape": {"experiment": str, **_POINT},
    "landscape_bias": {
        **_POINT,
        "sampler": str,
        **dict.fromkeys(("solutions", "clusters", "samples"), int),
        **dict.fromkeys(("reduced_chi2", "p"), float),
    },
    "landscape_multiplicities": {**_POINT, "sampler": str, "rank": float, "multiplicity": float},
    "landscape_paths": {**_POINT, **dict.fromkeys(("added", "distance", "pairs", "found"), int)},
    "landscape_sizes": {**_POINT, "estimated": float, "counted": int},
    "landscape_distances": {**_POINT, "row": int, "column": int, "distance": float},
    "landscape_dendrograms": {
        **_POINT,
        "link": int,
        "corner": int,
        "place": float,
        "height": float,
    },
    "landscape_complexity": {
        **_POINT,
        "clusters": int,
        **dict.fromkeys(("complexity", "largest_weight", "log_solutions"), float),
    },
    "landscape_peaks": {
        "variables": int,
        **dict.fromkeys(("peak", "peak_low", "peak_high"), float),
        "inside": bool,
    },
    "landscape_overlaps": {**_POINT, "overlap": float, "share": float},
    "landscape_frozen": {**_POINT, "sweeps": int, "frozen": float},
    "landscape_limits": {
        "variables": int,
        "ratio": float,
        "formulas": int,
        **dict.fromkeys(("last", "last_error", "limit", "amplitude", "exponent"), float),
    },
}
