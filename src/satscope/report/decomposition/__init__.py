"""The page of the decomposition study."""
