"""The verbs, and what runs under them: limits, progress, slices of work and threads."""
