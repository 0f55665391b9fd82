"""The page of the tuning study."""
