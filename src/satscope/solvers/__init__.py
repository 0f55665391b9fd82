"""Solvers: the table of them, limited runs, learnt clauses and local search."""
