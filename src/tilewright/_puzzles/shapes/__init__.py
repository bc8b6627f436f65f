"""Shapes: their labels, and the listing and counting of their families."""
