"""The data of the sliding kernel.

A *part* is a set of an assembly's pieces that still hang together, as a bit for each. A *node* is
where a part's pieces lie. A cell is a *key* for each axis: one number, whose lowest bits count
along that axis, so that the cells of a line are neighbors in order.
"""

from typing import Annotated, NamedTuple

from tilewright._kernels.layout import Bools, Int32s, Int64s, Records, record_type

MOST_PIECES = 62
KEY_BITS = 21  # for each coordinate
FREE = 1 << KEY_BITS - 1  # as a distance: nothing is in the way
PAIR_WORDS, MOVE_WORDS = 8, 4

RUNNING, DONE, CAME_APART, FULL = 0, 1, 2, 3


class Status:
    axes: int
    wants_moves: int  # Then it returns after each assembly that comes apart.
    rows: int  # of `assemblies`
    row_width: int
    cell_width: int  # of a row of `keys`
    capacity: int  # in nodes; a power of two
    pair_mask: int
    work: int
    row: int
    is_begun: int  # whether that assembly is under way
    stamp: int  # of the assembly, in `pairs`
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
    sizes: Int32s  # placement -> its cells
    keys: Int64s  # by placement and axis, ascending
    may_stay: Int64s  # placement -> a bit for each group in which it may stay
    sure_group: Int64s  # the same, if it has just one group and that has room for every copy
    pieces: Int32s  # of the assembly -> their placements
    origin: Int32s  # piece -> how far it has moved along each axis
    waiting: Int64s  # parts
    members: Int32s  # of the part under way. In `distances` and `moved` they are numbered afresh.
    factors: Int64s  # random, for hashes
    pairs: Int64s  # a cache: two pieces and their offset, and their six distances
    distances: Int32s  # by axis and two members: the first slide at which one hits the other
    pushes: Int64s  # member -> those that its slide drags along; then those that drag it
    choices: Int64s  # a stack of members that slide, and members that stay
    places: Int32s  # node -> each member's offsets. The first member never moves.
    hashes: Int64s
    parent: Int32s
    moved: Int64s  # the members that slid to get there
    slid: Int32s  # four times how far, plus the axis
    slots: Int64s  # a hash table of nodes, twice their capacity
    # A part, the pieces that slide, the axis and the distance. A part's last move comes first, and
    # goes FREE far. If no piece slides, the part stays together as a group.
    log: Int64s
