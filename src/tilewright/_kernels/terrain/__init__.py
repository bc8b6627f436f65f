"""Laying the tiles of a map, so that their terrains agree."""
