"""The data of the symmetry kernels.

A problem is a graph. Its vertices are its items, then the colors of each item, then its options.
An option is joined to each of its entries' *points*: the item, or its color if it has one. A color
is joined to its item.
"""

from typing import Annotated, NamedTuple

from tilewright._kernels.layout import Bools, Float64s, Int32s, Int64s, Records, record_type

# What the graph shows. Only the first leaves out what can no longer constrain anything.
REMAINDER = 0  # what is left after the clues and the moves that they force
PARTIAL = 1  # the whole problem, with marks on what those take and rule out
SOLUTION = 2  # the whole problem, with marks on the given options alone

RUNNING, DONE, FAILED = 0, 1, 2
SAME = 1 << 40  # as the place where two traces differ


class Status:
    shows: int
    wants_form: int  # or else only the automorphisms
    wants_branches: int
    work: int
    items: int  # of the problem
    points: int
    options: int
    first_color: int  # vertex
    first_option: int
    vertices: int
    need: int  # the covers that all items still need
    first_cells: int  # before any split
    splits: int
    head: int  # of the queue
    tail: int
    hash: int  # of all that has happened since the last vertex was singled out
    depth: int
    nodes: int
    leaves: int  # that have been the best so far
    first_depth: int
    first_level: int  # the deepest node that is also on the path to the first leaf
    best_level: int
    first_differs: int  # the first split at which the trace is not that leaf's
    best_differs: int
    is_better: int  # than the best leaf, from there on
    stamp: int
    generators: int
    room: int  # for their pairs
    is_full: int  # whether one that the group needs did not fit
    local_node: int  # for which `local` was made, and from how many generators
    local_generators: int
    form_size: int
    branch_size: int


class Level:
    node: int
    splits: int
    open: int  # the first place in a cell of several vertices
    cell: int  # whose vertices are singled out in turn
    first: int  # the vertices that were tried out of turn, or -1
    second: int
    last: int  # of the others, which go in ascending order


STATUS, LEVEL = record_type(Status), record_type(Level)


class Graph(NamedTuple):
    entry_point: Int32s  # an item, or `items` plus the number of an item's color
    point_item: Int32s
    item_label: Int32s  # A symmetry of the whole problem keeps these.
    option_label: Int32s
    point_vertex: Int32s  # or -1
    option_vertex: Int32s
    source: Int32s  # vertex -> its point or option
    keys: Int32s  # two for each vertex, which a symmetry keeps
    start: Int32s  # vertex -> its first neighbor; one extra at the end
    neighbors: Int32s


class Partition(NamedTuple):
    """Cells of vertices that look alike so far. A cell is named by its first place in `order`."""

    order: Int32s
    place: Int32s
    cell: Int32s  # by vertex
    length: Int32s  # by cell
    counts: Int32s  # vertex -> its neighbors in the splitting cell; 0 between rounds
    touched: Int32s  # cell -> its vertices that have any; they stand at its end
    hit: Int64s  # those cells
    sorting: Int64s
    tally: Int32s
    queue: Int32s  # of cells that may split others
    is_queued: Bools
    splits: Int32s  # the cell that each split made
    trace: Int64s  # and a hash that is the same wherever an isomorphism leads
    first_trace: Int64s
    best_trace: Int64s


class Group(NamedTuple):
    levels: Annotated[Records, LEVEL]
    first_order: Int32s
    best_order: Int32s  # In the end, the canonical order.
    parent: Int32s  # The orbits, as trees whose roots are their least vertices.
    size: Int32s  # by root
    local: Int32s  # the same for a node that is off the first path
    indexes: Int32s  # level -> the size of its first vertex's orbit. Their product is the order.
    image: Int32s  # an automorphism on trial; the identity between trials
    moved: Int32s
    marks: Int64s
    generator_start: Int32s
    is_needed: Bools  # generator -> whether it joined two orbits
    pairs: Int32s  # a vertex and its image, for each vertex that a generator moves


class Branching(NamedTuple):
    """How to choose an item. Its score is a sum, each of these times a measure of its options."""

    slack: float  # the logarithm of the ways in which the plain search would branch
    orbits: float  # the logarithm of the number of their orbits
    width: float  # the logarithm of the largest orbit's size
    must_gain: float  # Unless this is 0, two of them must be equivalent.


class Canon(NamedTuple):
    graph: Graph
    partition: Partition
    group: Group
    status: Annotated[Records, STATUS]
    clues: Int32s  # an option to take, or the complement of one to exclude
    form: Int32s  # equal for two graphs just if they are isomorphic; it has room for two
    branching: Float64s  # a `Branching`
    handicap: Float64s  # item -> what is added to its score
    branches: Int32s  # pairs of a clue and a number that equivalent clues share
