"""Limits of every view. The sizes keep each step that cannot be canceled to a few seconds."""

REQUEST_BYTES = 2 << 20
FILE_BYTES = 1 << 20
CONNECTIONS = 100

# Searches, and apart from them all other jobs. A browser opens only six connections to a server.
JOBS_AT_ONCE = 4
SLOT_SECONDS = 5.0  # How long a job waits for its turn.

CELLS = 2500  # in anything that is painted
SPAN = 100  # cells along any side of one
BOX = 10_000  # cells in its bounding box
COORDINATE = 10**6
