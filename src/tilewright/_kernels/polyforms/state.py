"""The data of Redelmeier's method. Nothing here imports Numba.

Cells are numbered in reading order on a board. Every fixed shape is grown exactly once, from
its first cell, the *root*. Each cell next to the shape so far is put in a queue, once. A level
takes the cells of its part of the queue in turn, and its child may take only later ones.

The nodes at `split_depth` are dealt out in turn to `parts` parts, which can run separately.
"""

from typing import Annotated, NamedTuple

from tilewright._kernels.layout import (
    Bytes,
    Int16s,
    Int32s,
    Int64s,
    Records,
    record_type,
)

AXES = 3  # A flat grid is given a last axis of extent 1, or 2 for the triangles.
FORMS = 4


class Growth(NamedTuple):
    status: "Annotated[Records, STATUS]"  # a single Status
    levels: "Annotated[Records, LEVEL]"
    steps: Int64s  # [origin * degree + k]: from a cell to its k-th neighbor
    fresh: Bytes  # cell -> 1 if it may be used and has not been queued
    queue: Int64s
    notes: Bytes  # cell -> a small number that a count keeps for it


class Status:
    size: int
    degree: int
    origin_mask: int  # cell & origin_mask is its origin
    depth: int  # the current level; -1 when the part is finished
    split_depth: int
    part: int
    parts: int  # a power of two
    dealt: int  # the nodes met so far at split_depth


class Level:
    """The choice of a shape's next cell."""

    cursor: int  # queue[cursor:end] is still to be tried
    end: int
    weight: int  # for symmetric shapes: the cells so far
    pieces: int  # and into how many separate copies they fall


class Orbits(NamedTuple):
    """One symmetry, under which cells are taken an orbit at a time."""

    image: Int32s  # cell -> its image, but for a shift that depends on the axis or center
    usable: Bytes  # cell -> 1 if it follows the root, within reach
    phase: Bytes  # cell -> 1 + how often the symmetry was applied to reach it; 0 if not taken


class Canon(NamedTuple):
    """What it takes to find the least orientation of a shape.

    Under any symmetry, each coordinate of a cell is plus or minus one of a few *forms*, such as
    q, r and q + r, give or take a constant. The last form is a cell's origin, and never slides.
    """

    axis_form: Int64s  # [symmetry * AXES + axis]
    axis_sign: Int64s
    same_box: Int64s  # symmetry -> a bit for each symmetry with the same forms
    values: Int64s  # [k * FORMS + form], for the shape's k-th cell
    low: Int64s  # form -> its least value
    high: Int64s
    lows: Int64s  # [k * FORMS + form]: the same, over the cells up to the k-th
    highs: Int64s
    bitmaps: Int64s  # two of them: the best so far, and a rival
    head: Int64s  # the label's letter, and its number of extents


class Listing(NamedTuple):
    cell_forms: Int16s  # [cell * FORMS + form]
    sides: Int64s  # like `steps`, across sides only
    flooded: Int64s  # cell -> when a search for holes last came by
    flood: Int64s  # that search's queue, after its clock
    text: Bytes  # labels, a line each


STATUS = record_type(Status)
LEVEL = record_type(Level)
