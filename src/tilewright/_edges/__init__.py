"""Tile edges: patterns that cross them, and floors on which they match."""
