"""Exit statuses."""

DONE = 0
IMPOSSIBLE = 1  # or a check that failed
BAD_INPUT = 2
STOPPED = 3
INTERNAL_ERROR = 70
INTERRUPTED = 130
