"""The tuning study as jobs: four phases that fan out, the fit between them, and the tables."""
