"""The space of solutions, after Mann and Hartmann: clusters, their sizes and uniform samples."""
