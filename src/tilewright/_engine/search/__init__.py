"""The backtracking search, in slices of work and on several threads."""
