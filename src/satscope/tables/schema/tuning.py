"""The tables of the tuning study."""

ALL = "(all)"  # in place of a family: all of them, weighted equally

_COSTS = dict.fromkeys(("conflicts", "cpu_seconds", "with_features"), float)
_COUNTS = {"runs": int, "censored": int}

TABLES: dict[str, dict[str, type]] = {
    "tuning": {"family": str, "method": str, "formulas": int, **_COUNTS, **_COSTS},
    "tuning_comparisons": {
        **dict.fromkeys(("family", "method", "rival", "measure"), str),
        **dict.fromkeys(("gain", "gain_low", "gain_high"), float),
    },
    "tuning_choices": {
        **dict.fromkeys(("instance", "family", "method", "setting"), str),
        **_COUNTS,
        **_COSTS,
        "feature_seconds": float,
    },
    "tuning_sweeps": {
        **dict.fromkeys(("family", "parameter", "value"), str),
        **_COUNTS,
        **dict.fromkeys(("conflicts", "relative", "error"), float),
    },
    "tuning_runs": {
        **dict.fromkeys(("instance", "purpose", "setting"), str),
        **dict.fromkeys(("seed", "budget"), int),
        "status": str,
        "message": str,
        "conflicts": int,
        "cpu_seconds": float,
        "spent_seconds": float,
    },
    "tuning_instances": {
        **dict.fromkeys(("instance", "family", "split", "status", "message", "recipe"), str),
        "variables": int,
        "clauses": int,
        "gbd_hash": str,
        "preprocessing_seconds": float,
    },
}
