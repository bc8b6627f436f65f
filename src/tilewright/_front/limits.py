"""What the page takes on. The sizes keep each step that cannot be canceled to a few seconds."""

REQUEST_BYTES = 2 << 20
FILE_BYTES = 1 << 20
CONNECTIONS = 100

# Searches, and apart from them all other jobs. A browser opens only six connections to a server.
JOBS_AT_ONCE = 4
SLOT_SECONDS = 5.0  # How long a job waits for its turn.

SOLVE_SECONDS = 120.0
COUNT_SECONDS = 3600.0
WORD_SEARCH_SECONDS = 30.0
MEMORY = "2G"  # of the whole server, for a count

CELLS = 2500  # in a board or a shape
SPAN = 100  # cells along any side of one
BOX = 10_000  # cells in its bounding box
COORDINATE = 10**6
PIECES = 500
SETS = 20
FAMILY_SIZE = 10  # Past this, every family has more than PIECES members.
# The board's cells, times those of all pieces in all orientations, times the grid's symmetries.
LAYING = 50_000_000
SOLUTION_NUMBER = 100_000

WORDS = 300
WORD_LIST_CHARACTERS = 20_000
WORD_GRID_SIDE = 60
TILE_SIDE = 32
