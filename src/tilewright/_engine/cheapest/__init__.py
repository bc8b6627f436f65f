"""Finding the solutions of least cost."""
