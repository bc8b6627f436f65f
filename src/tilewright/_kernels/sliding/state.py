"""The data of the sliding kernel.

A *part* is a set of an assembly's pieces that still hang together, as a bit for each. A *node* is
where a part's pieces lie. A cell is a *key* for each axis: one number, whose lowest bits count
along that axis, so that the cells of a line are neighbors in order. A *run* is a stretch of a
placement's cells along a line.
"""

from typing import Annotated, NamedTuple

from tilewright._kernels.layout import Bools, Int32s, Int64s, Records, record_type

MOST_PIECES = 62
PLACEMENT_BITS = 16  # for the number of one, among those that the assemblies use
KEY_BITS = 21  # for each coordinate
FREE = 1 << KEY_BITS - 1  # as a distance: nothing is in the way
PAIR_WORDS, MOVE_WORDS = 8, 4

RUNNING, DONE, CAME_APART, FULL = 0, 1, 2, 3


class Status:
    axes: int
    wants_moves: int  # Then it returns after each assembly that comes apart.
    rows: int  # of `assemblies`
    row_width: int
    capacity: int  # in nodes; a power of two
    pair_mask: int
    work: int
    row: int
    is_begun: int  # whether that assembly is under way
    stamp: int  # of these assemblies, in `pairs`
    parts: int  # that are still to be separated. The last is under way if there are nodes.
    size: int  # its pieces
    search: int  # its stamp in `slots`
    nodes: int
    head: int  # the next node to move from
    logged: int


STATUS = record_type(Status)


class Sliding(NamedTuple):
    status: Annotated[Records, STATUS]
    assemblies: Int32s  # rows of placements, with -1 for none
    verdicts: Bools  # row -> whether it comes apart
    first_run: Int32s  # by placement and axis, and one more at the end
    runs: Int64s  # the first and the last key of each, ascending
    may_stay: Int64s  # placement -> a bit for each group in which it may stay
    sure_group: Int64s  # the same, if it has just one group and that has room for every copy
    pieces: Int32s  # of the assembly -> their placements
    origin: Int64s  # piece -> how far it has moved, as what that adds to a key of the first axis
    waiting: Int64s  # parts
    members: Int32s  # of the part under way. In `distances` and `moved` they are numbered afresh.
    factors: Int64s  # random, for hashes
    pairs: Int64s  # a cache: two placements and their offset, and their six distances
    distances: Int32s  # by axis and two members: the first slide at which one hits the other
    lain: Int64s  # member -> its place in the last node; then how that differs from the one before
    pushes: Int64s  # member -> those that its slide drags along; then those that drag it
    choices: Int64s  # a stack of members that slide, and members that stay
    places: Int64s  # node -> how far each member has moved. The first member never moves.
    hashes: Int64s
    parent: Int32s
    moved: Int64s  # the members that slid to get there
    slid: Int32s  # four times how far, plus the axis
    slots: Int64s  # a hash table of nodes, twice their capacity
    # A part, the pieces that slide, the axis and the distance. A part's last move comes first, and
    # goes FREE far. If no piece slides, the part stays together as a group.
    log: Int64s
