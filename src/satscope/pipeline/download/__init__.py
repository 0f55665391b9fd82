"""Instances from the Global Benchmark Database (GBD)."""
