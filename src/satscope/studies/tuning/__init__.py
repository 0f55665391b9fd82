"""Predict a solver's parameters from a formula's structure, after Beskyd and Surynek."""
