"""Plain exact-cover problems: DLX text, matrices, and the solver with hooks."""
