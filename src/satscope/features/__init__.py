"""Feature sets, and the one table that declares their groups."""
