"""Questions about a problem: why it has no solution, and what all its solutions share."""
