"""Kernels that find the cheapest covers of narrow problems."""
