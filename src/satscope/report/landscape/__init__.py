"""The page of the solution-space experiments."""
