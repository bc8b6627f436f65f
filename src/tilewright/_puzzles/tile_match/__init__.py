"""Repairing a tile, so that its pattern crosses every edge."""
