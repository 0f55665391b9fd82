"""Structure features, solver runtimes and machine-learning evaluations of SAT instances."""

__version__ = "0.1.0"
