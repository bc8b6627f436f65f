"""Finding the symmetry of any problem, and using it."""
