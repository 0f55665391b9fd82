"""Graph features beyond the five: clustering, independent sets, communities and more."""
