"""Kernels that reason about a problem without searching it."""
