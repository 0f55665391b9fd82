"""Solving by density-based decomposition, after Hireche and Drias (2018)."""
