"""The columns and types of each table. `docs/tables.md` says what they mean."""

from collections.abc import Mapping

from satscope.tables.schema import decomposition, landscape, rules, tuning

FORMAT_VERSION = 1

Schema = Mapping[str, type]

# Stands for a null family where formulas are grouped by family.
NO_FAMILY = "(no family)"

# The statuses of a run that count as solved. `solved` is a published run whose answer is unknown.
ANSWERS = ("sat", "unsat")
SOLVED = (*ANSWERS, "solved")

# The statuses of a feature group that came to its end. The last two leave nulls, and are no fault.
FINISHED = ("ok", "solved", "skipped")

# The statuses of the solution-space results that go into averages.
TRUSTED = ("exact", "complete")

# What is known of a file before any feature.
FILE_COLUMNS: dict[str, type] = {
    **dict.fromkeys(("path", "status", "message"), str),
    "variables": int,
    "clauses": int,
    "gbd_hash": str,
}

_UNMATCHED = {"kind": str, "name": str, "line": int, "reason": str}
_GAIN = dict.fromkeys(("gain", "gain_low", "gain_high"), float)

SCHEMAS: dict[str, Schema] = {
    # The columns of the computed feature groups follow these.
    "features": {"instance": str, "family": str, **FILE_COLUMNS, "read_seconds": float},
    "covers": {"instance": str, "graph": str, "radius": int, "circles": int},
    "runtimes": {
        "instance": str,
        "solver": str,
        "seed": int,
        "repetition": int,
        "status": str,
        "message": str,
        "cpu_seconds": float,
        "wall_seconds": float,
        "peak_mb": float,
        "cutoff": float,
        "checked": bool,
        **dict.fromkeys(("conflicts", "decisions", "propagations", "restarts", "flips"), int),
        "version": str,
        "host": str,
        "cpu_model": str,
    },
    "evolution": {
        "instance": str,
        "checkpoint": int,
        "added": str,
        "status": str,
        "message": str,
        **dict.fromkeys(("variables", "clauses", "fixed_variables", "added_clauses"), int),
        "added_mean_length": float,
        "added_long_share": float,
        **dict.fromkeys(("alpha", "modularity", "dim_vig", "dim_cvig"), float),
    },
    "feature_sets": {
        "feature_set": str,
        "features": int,
        "instances": int,
        "null_share": float,
        **{f"{of}_seconds": float for of in ("mean", "median", "longest", "total")},
    },
    "extra_features": {
        "instance": str,
        "feature_set": str,
        "feature": str,
        "is_cost": bool,
        "value": float,
    },
    "unmatched_features": {"feature_set": str, **_UNMATCHED},
    "classification": {
        "feature_set": str,
        "classifier": str,
        "role": str,
        "features": int,
        "feature_seconds": float,
        "validation": str,
        "accuracy": float,
        "accuracy_low": float,
        "accuracy_high": float,
        "balanced_accuracy": float,
        "gain_over_size": float,
        "gain_low": float,
        "gain_high": float,
        "correct": int,
        "formulas": int,
        "families": int,
    },
    "predictions": {
        "instance": str,
        "family": str,
        "feature_set": str,
        "classifier": str,
        "predicted": str,
        "counted": bool,
    },
    "confusion": {
        "feature_set": str,
        "classifier": str,
        "family": str,
        "predicted": str,
        "formulas": int,
    },
    "families": {
        "family": str,
        "status": str,
        "instances": int,
        "formulas": int,
        "ambiguous": int,
        "recall": float,
    },
    "comparisons": {"classifier": str, "feature_set": str, "rival": str, **_GAIN},
    "importance": {
        "feature_set": str,
        "feature": str,
        **dict.fromkeys(("importance", "importance_min", "importance_max"), float),
    },
    "unmatched": _UNMATCHED,
    "portfolio": {
        "selector": str,
        "role": str,
        "solver": str,
        "feature_set": str,
        "held_out": str,
        "validation": str,
        "feature_cost": bool,
        **dict.fromkeys(("solved", "solved_low", "solved_high"), int),
        **{
            f"{score}{end}": float
            for score in ("par2", "par10", "gain", "gap_closed")
            for end in ("", "_low", "_high")
        },
        "rank": int,
        "rank_by_solved": int,
        "formulas": int,
        "cutoff": float,
    },
    "choices": {
        "instance": str,
        "selector": str,
        "feature_set": str,
        "held_out": str,
        "solver": str,
        "solver_seconds": float,
        "feature_seconds": float,
        "solved": bool,
        "solved_with_cost": bool,
        "counted": bool,
    },
    "portfolio_comparisons": {
        "feature_set": str,
        "rival": str,
        "held_out": str,
        "feature_cost": bool,
        "solved": int,
        "rival_solved": int,
        **_GAIN,
    },
    "portfolio_notes": {"kind": str, "message": str},
    "selection": {
        "selector": str,
        "par10": float,
        "solved": int,
        "gap_closed": float,
        **dict.fromkeys(("par2", "gain", "gain_over_forest"), float),
        "solver": str,
        **{
            f"{score}_{end}": int if score == "solved" else float
            for score in ("par10", "solved", "gap_closed", "par2", "gain", "gain_over_forest")
            for end in ("low", "high")
        },
        "rank": int,
        "formulas": int,
        "cutoff": float,
    },
    "selection_holes": {"file": str, "problem": str, "name": str},
    "track": {
        **dict.fromkeys(("instance", "family", "file", "reason"), str),
        **dict.fromkeys(("read", "in_scenario", "has_runtimes", "left_out"), bool),
    },
    **landscape.TABLES,
    **tuning.TABLES,
    **decomposition.TABLES,
    **rules.TABLES,
}
SCHEMAS["clustering"] = SCHEMAS["portfolio"]
