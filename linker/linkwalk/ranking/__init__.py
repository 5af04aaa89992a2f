"""Scores candidates, and poses the problem that the optimiser solves."""
