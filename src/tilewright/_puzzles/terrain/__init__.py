"""Seamless maps from the terrain sets of the Tiled editor."""
