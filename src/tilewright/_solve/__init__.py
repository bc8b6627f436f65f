"""The verbs, and the slices of work and threads under them."""
