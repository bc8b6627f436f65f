"""Counting by a sweep that merges equal subproblems."""
