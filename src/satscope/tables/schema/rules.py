"""The tables of the rules study."""

TABLES: dict[str, dict[str, type]] = {
    "rules": {
        **dict.fromkeys(("question", "subject", "rival", "formula"), str),
        **dict.fromkeys(("terms", "literals", "correct", "formulas", "cases"), int),
        "optimal": bool,
        "folds": int,
        **{f"{of}{end}": float for of in ("accuracy", "gain") for end in ("", "_low", "_high")},
        **dict.fromkeys(("baseline", "precision", "recall"), float),
    },
    "rules_skipped": {
        **dict.fromkeys(("question", "subject", "rival", "reason"), str),
        "cases": int,
    },
    "rules_methods": {
        **dict.fromkeys(("rows", "table"), int),
        **dict.fromkeys(("method", "encoding"), str),
        **dict.fromkeys(("variables", "clauses", "calls", "conflicts"), int),
        "cpu_seconds": float,
        "correct": int,
        "proved": bool,
    },
}
