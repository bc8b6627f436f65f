"""Compiled code. This is the only package that imports Numba."""
