"""The terrain kernels' data. A point's colors are bits in bytes, a cell's patterns in words."""

from typing import Annotated, NamedTuple

from tilewright._kernels.layout import Bools, Bytes, Float64s, Int32s, Int64s, Records, record_type

IDLE, LIVE, WAITING = 0, 1, 2  # An idle cell rules nothing out. A waiting one is in the queue.
UNLAID = -1


class _Status:
    slots: int  # of a cell
    width: int  # bytes for each point
    words: int  # for each set of patterns
    room: int  # of the queue, which is a ring
    first: int  # the place of the next waiting cell
    waiting: int
    dead: int
    changes: int  # on the trail
    work: int
    # The rest is for a draft.
    random: int
    colors: int
    cells: int  # in the batch
    turn: int  # the cells before this place of the order are done
    final: int  # and those before this one will not be taken back
    farthest: int  # the greatest turn so far
    retreats: int  # since it was reached
    deadline: int  # the work at which the allowance is used up


STATUS = record_type(_Status)
TRAIL = 1 << 18
MOST_ALLOWANCE = 1 << 22


class Remaining(NamedTuple):
    """The colors that each point can still have."""

    points: Int32s  # [cell, slot]
    cells_at: Int32s  # [point, 4], or -1
    allowed: Bytes  # [point, byte]
    fitting: Int64s  # [slot, byte, its value] -> the patterns that have one of those colors there
    activity: Bytes  # by cell
    queue: Int32s
    fits: Int64s  # the patterns of the cell at hand
    trail: Int64s  # the latest changes to `allowed`: a place * 256 + the byte that was there
    status: Annotated[Records, STATUS]


class Draft(NamedTuple):
    """A batch of cells. The odds of a pattern are its weight times those of each slot's color."""

    patterns: Bytes  # [pattern, slot] -> color
    weights: Float64s
    odds: Float64s  # [row, color]
    rows: Int32s  # [place in the batch, slot] -> a row of `odds`
    cells: Int32s
    order: Int32s  # turn -> a place in the batch
    marks: Int32s  # turn -> the length of the trail before it
    untried: Int32s  # patterns of the cell at hand
    chances: Float64s  # and their odds
    laid: Int32s  # cell -> pattern


SAME, CHANGED, MOVING = 0, 1, 2  # A cell is in neither list of a walk, in `changed`, or in both.


class _Walk:
    per_side: int  # slots of a cell, over 4
    width: int  # as above
    work: int
    random: int
    patience: int  # the steps that a walk may take without closing a gap
    cell_fine: int
    key_fine: int
    table_mask: int
    fines_mask: int
    walks: int  # They start from the first so many of the changed cells.
    turn: int  # the next of those
    changed: int
    moving: int
    steps: int  # on the trail, which begins where the gaps were fewest
    surplus: int  # the gaps that those steps have added


WALK = record_type(_Walk)


class Walk(NamedTuple):
    """A map in which gaps have colors too. A **key** has a byte for the color of each slot."""

    points: Int32s  # These three are as in `Remaining`, and do not change.
    cells_at: Int32s
    allowed: Bytes
    is_begun: Bools  # Only these cells have to fit.
    pattern_keys: Int64s
    table: Int32s  # a hash table of the patterns by their keys, with `UNLAID` for a free place
    laid: Int32s  # cell -> pattern
    keys: Int64s  # by cell, for the gaps
    states: Bytes  # by cell
    changed: Int32s
    moving: Int32s  # the gaps that this walk has met or made. Some may be closed by now.
    fines: Int32s  # by the hash of a cell, and by that of a cell with a key
    pulls: Int64s  # by slot: what a step there gets off its price
    trail: Int64s  # for each step: its point << 16 | its slot << 8 | the bits that it turned
    status: Annotated[Records, WALK]
