"""Using the symmetries of a board to count and list its solutions."""
