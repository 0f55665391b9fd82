"""The columns and types of each table. `docs/tables.md` says what they mean."""

from collections.abc import Mapping

FORMAT_VERSION = 1

Schema = Mapping[str, type]

SCHEMAS: dict[str, Schema] = {
    # The columns of the computed feature groups follow these.
    "features": {
        "instance": str,
        "family": str,
        "path": str,
        "status": str,
        "message": str,
        "variables": int,
        "clauses": int,
        "gbd_hash": str,
        "read_seconds": float,
    },
    "covers": {"instance": str, "graph": str, "radius": int, "circles": int},
}
