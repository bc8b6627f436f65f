"""The data of one search. Nothing here imports Numba.

An *entry* is one item within one option. Items are numbered with the primary ones first.

Every kernel walks the same tree, so that how it is walked never shows in the results:

1. An item's *need* is how many more covers it must get; its *slack* is its live options
   minus its need. A node fails if a slack is negative.
2. All the live options of a needy item with no slack are taken, until there is no such item.
3. The node branches on the needy item of least slack, the first such on a tie. Branch k takes
   the item's k-th live option and excludes the earlier ones, so there are slack + 1 branches
   and each set of options is met once.
4. If no item is needy, the node branches in the same way on ANY_OPTION, which holds every
   live option. Its last branch takes nothing more, and is a solution.

A count has no order to keep. There, a thin frame breaks a tie by what it has learned instead,
and a wide count has a tree of its own.

*Work* is counted in rough CPU cycles. It sets the length of a slice and the choice of data
structure, and it never depends on a clock. In a listing it is the same on every processor.
"""

from typing import Annotated, NamedTuple

from tilewright._kernels.layout import (
    LANES,
    Float32s,
    Float64s,
    Int32s,
    Int64s,
    Records,
    UInt32s,
    record_type,
)

ANY_OPTION = -1
FAILED = -2
NO_OPTION = -1
NO_FRAME = -1
NO_COUNT = -1  # from an endgame, a midgame or a wide count that gave up

# In a frame, items are compared by a key of 32 bits: the slack, and then the item's rank.
# That is its number, and above that in a thin frame how little its branches have settled lately.
RANK_BITS, ITEM_BITS = 16, 11
ITEM_MASK = (1 << ITEM_BITS) - 1
NOT_NEEDY = 2**31 - 1

MAX_DENSE_OPTIONS = 8192
MAX_DENSE_ITEMS = 1 << ITEM_BITS
MAX_FRAMES = 32
THIN_LIST_SPACE = 1 << 17
SIZE_CLASSES = 128
# Neither is a round number, or the streams through the states would compete for cache sets.
ENDGAME_WIDTH = 8192 + 256  # states in a generation
ENDGAME_COLUMN = 2 * ENDGAME_WIDTH + 88  # one word of each state of two generations
ENDGAME_ITEMS = 255
ENDGAME_SOLUTIONS = 512  # that one may list
MIDGAME_OPTIONS = 512  # One vector holds them.
MIDGAME_NODES = 256
MIDGAME_SPACE = MIDGAME_NODES + LANES + 1  # in nodes: its stack, and its two tables of items
WIDE_OPTIONS, WIDE_ENTRIES = 1024, 8192
WIDE_DEPTH = 40  # batches on its stack
WIDE_SIZES = 32  # Items of more options than this are not sorted.

CACHE_RINGS = 4
CACHE_KEY_SPACE = 1 << 15
MAX_CACHED_OPTIONS = 1 << 16  # A key has 16 bits for each.
SLOT_SHIFT = 3  # A ring has a slot for every 2**SLOT_SHIFT words.
NO_KEY = -1

# How a run of a search with restarts stands.
RUNNING, FOUND, GAVE_UP, EXHAUSTED = range(4)

# Policies for changing data structure. Users get ADAPTIVE; tests force each path in turn.
ADAPTIVE = 0
ALWAYS_SPARSE = 1
ALWAYS_DENSE = 2  # hand over at once, and never compact
ALWAYS_COMPACT = 3  # hand over after a level's first branch, and compact whenever possible
ALWAYS_THIN = 4  # the same, with thin frames
ALWAYS_ENDGAME = 5  # hand over at once, and play every endgame
ALWAYS_MIDGAME = 6  # hand over at once, and try the midgame at every level below
ALWAYS_WIDE = 7  # the same, with a wide count


class Matrix(NamedTuple):
    """The problem, which all threads share and none changes."""

    option_start: Int32s  # option -> its first entry; one extra at the end
    entry_item: Int32s
    entry_color: Int32s  # 0 for none
    entry_option: Int32s
    item_start: Int32s  # item -> its first place in item_entries; one extra at the end
    item_entries: Int32s  # entries grouped by item, ascending within a group
    lower: Int32s  # primary item -> its bounds
    upper: Int32s


class Sparse(NamedTuple):
    """The current node as sparse sets, changed in place and undone in reverse order."""

    members: Int32s  # like item_entries, with an item's live entries first
    place: Int32s  # entry -> where it stands in members
    size: Int32s  # item -> its live entries
    need: Int32s  # item -> lower bound minus covers so far
    room: Int32s  # item -> upper bound (1 if secondary) minus covers so far
    alive: Int64s  # a bitset of the live options
    removed: Int32s  # the other options, in the order of their removal
    forced: Int32s  # a stack of items that have no slack
    block_slack: Int32s  # block of primary items -> its least slack, unless stale
    block_stale: Int32s


class Dense(NamedTuple):
    """Nodes as bitsets: each level has its own copy, so nothing is undone."""

    arena: Int64s  # frames and nodes, stacked in the order of the levels
    frames: "Annotated[Records, FRAME]"
    keys: Int64s  # frame item -> its sort key in the latest scan
    sources: Int32s  # what a compaction or an endgame keeps of a frame
    lineage: Int64s  # frame -> the number there of an option whose row is being copied
    lists: Int32s  # the item lists of thin frames, stacked like the frames
    urgent: Int32s  # a stack of a thin node's items that have one option or none
    local: Int32s  # option -> its number in the first frame
    touched: Int64s  # a bitset of items, zero between handovers
    color_head: Int32s  # color -> 1 + an option in a chain of that color; zero between uses
    color_next: Int32s  # frame option -> 1 + the next in its chain
    waiting: Int64s  # the midgame's stack


class Endgame(NamedTuple):
    """A remainder so small that a word holds its options."""

    holders: Int64s  # item -> its options
    order: Int64s  # the items, by their numbers of options
    steps: Int64s  # the same for the items that lead the steps, in their order; then zeros
    compatible: Int64s  # option -> the options that it leaves live
    covers: Int64s  # option -> what it takes off a state's open word
    names: Int64s  # option -> its number in the problem
    places: Int64s  # option -> how many of the options chosen before the endgame come before it
    states: Int64s  # two generations, in columns: live, open, candidates, and chosen if listing
    solutions: Int64s  # each as a word of options
    groups: Int64s  # a stack of (live, first, end): solutions that are not yet in order


class Wide(NamedTuple):
    """Many nodes at once, each a column of bits. Its Int64s hold vectors."""

    names: Int32s  # option -> its number in the problem
    met: Int32s  # the options' items, in the order that they were met
    order: Int32s  # and sorted
    firsts: Int32s  # kind of item -> its first place in that order
    tally: Int32s  # item of the problem -> a count or a place; zero between uses
    starts: Int32s  # item -> its first place in holders; one extra at the end
    holders: Int32s  # options, as offsets into nodes
    nodes: Int64s  # option -> where it is live, and where it is chosen
    picks: Int64s  # option -> the columns that branch on it
    grades: Int64s  # primary item -> where it has two live options, up to three, and any choice
    stack: Int64s


class Cache(NamedTuple):
    """The counts of subtrees that have been searched. New records push out the oldest."""

    keys: Int64s  # a stack, for the levels under way: a hash, a size, and a key of that size
    slots: Int64s  # by ring and hash: the position of a record, above some bits of the hash
    records: Int64s  # rings of a count, its work, a size, and a key
    ends: Int64s  # ring -> how many words have been written to it


class Output(NamedTuple):
    numbers: Int32s  # solutions, each as its options' positions in ascending order, and then -1
    shared: Int32s  # the same for the options chosen before an endgame
    position: Int32s  # option -> its position before any shuffle
    marks: Int64s  # a bitset of positions, zero between solutions


class Given(NamedTuple):
    """A problem that has no Matrix yet, with its clues."""

    lower: Int32s
    upper: Int32s
    option_start: Int32s
    entry_item: Int32s
    entry_color: Int32s
    forced: Int32s
    unusable: Int32s


class Search(NamedTuple):
    matrix: Matrix
    sparse: Sparse
    dense: Dense
    endgame: Endgame
    wide: Wide
    cache: Cache
    output: Output
    status: "Annotated[Records, STATUS]"  # a single Status
    levels: "Annotated[Records, LEVEL]"  # the branching nodes from the root down
    history: "Annotated[Records, HISTORY]"  # size class -> History
    chosen: Int32s  # the options taken on the way to the current node
    excluded: Int32s  # the options ruled out by branching on the way there


class Probe(NamedTuple):
    """A search with restarts. It orders options by price, so it leaves the tree above."""

    matrix: Matrix
    sparse: Sparse
    status: "Annotated[Records, STATUS]"
    run: "Annotated[Records, RUN]"  # a single Run
    levels: "Annotated[Records, LEVEL]"
    chosen: Int32s
    excluded: Int32s
    bias: Int32s  # option -> what is added to its price
    closed: Int32s  # for the options of the branching item: the items that each would close
    rivals: Int64s  # and the live options that hold those
    weight: Float32s  # primary item -> 1 + the failures that it has caused


class Dive(NamedTuple):
    """What random dives need beside a Probe: a float for each depth."""

    weight: Float64s  # the logarithm of how many nodes the current one stands for
    branches: Float64s  # the logarithm of the weight of all branches there, over all dives
    spacing: Float64s  # between the branches that are followed
    due: Float64s  # the next of them


class Pricing(NamedTuple):
    """What branch and bound needs beside a Probe. Costs and prices are floats."""

    entry_item: UInt32s  # A colored entry has a spare item instead, whose price stays 0.
    cost: Float64s  # option -> its cost
    reduced: Float64s  # and that, less the prices of its items
    live: Int32s  # a list of the live options
    price: Float64s  # item -> its price
    best: Float64s  # the prices of the best bound at this node
    direction: Float64s
    covers: Int32s  # item -> its options of negative reduced cost; zero between uses
    saved: Float64s  # the prices at each of the first levels
    saved_levels: Int64s  # a single number


class Run:
    weighted: int  # whether items are chosen by their weights
    closing: int  # as in `Prices`
    crowding: int
    noise: int
    random: int
    failures_left: int


class Status:
    """The scalars of a search."""

    # Fixed for a problem.
    options: int
    primaries: int
    items: int
    block_shift: int  # item >> block_shift is its block
    arena_size: int
    ring_bits: int  # A ring of the cache has 2**ring_bits words. With 0 there is no cache.
    listing: int  # whether solutions are written to the output, or only counted
    shuffled: int
    policy: int
    bounded: int  # the items whose upper bound is above 1
    exact: int  # whether every primary item is covered exactly once

    # A new subproblem: these many options of `chosen` and `excluded`, and a range of branches.
    starting: int
    given_chosen: int
    given_excluded: int
    first_branch: int
    stop_branch: int

    # A slice: it ends at `deadline` work, after `wanted` solutions or at `output_limit`.
    deadline: int
    wanted: int
    output_limit: int
    found: int
    output_size: int

    depth: int  # the current level; -1 when the subproblem is finished
    work: int
    branches: int
    steps: int  # the options that midgames would have taken, had they done all the dense levels

    # The cache.
    found_earlier: int  # in all earlier slices, modulo 2**62
    epoch: int  # It is part of each key, so a new one empties the cache.
    paused_at: int  # the work at which midgames last gave way to it
    saved: int  # the work that its hits on a midgame's sizes have saved since
    partial_depth: int  # Levels down to this one may not be cached.

    # Wide counts.
    vector_parts: int  # the registers that a vector takes on this processor; 0 for no wide counts
    wide_options: int  # of the one that is prepared
    wide_items: int
    next_trial: int  # the work at which one is due
    trial_depth: int  # 1 + that of the level on trial, or 0
    trial_columns: int  # the busy columns of the latest trials
    trial_steps: int  # and the steps of their walks

    # The sparse sets.
    taken: int  # how much of `chosen` they reflect
    removed: int
    forced: int
    needy: int
    failed: int
    sparse_branch_work: int  # a running mean

    needs_rows: int  # whether options of the first frame clash on an item that it does not count

    # Averages over the options of the first frame.
    breadth: int  # the counted items that one holds
    rivalry: int  # the share of the others that one rules out, in 1024ths


class Level:
    """A node that branches."""

    item: int  # in the frame's numbering if there is a frame
    degree: int
    tried: int  # the branches begun so far
    stop: int  # branches from here on belong to another subproblem
    cursor: int  # where to look for the next option: a place, an option or a word
    chosen: int  # the lengths of three stacks at this node
    excluded: int
    removed: int
    frame: int  # NO_FRAME while sparse
    node: int  # arena offset of `stride` needs, then `words` of live options; or a Probe's option
    size_class: int
    after_endgame: int  # whether the endgame was played first and did not settle the node
    key: int  # its place in the cache's keys, or NO_KEY
    keys_end: int
    found_before: int
    work_before: int
    branches_before: int
    steps_before: int
    step_work: int  # of a midgame here; 0 unless it is to be compared with the walk
    setup_work: int


class Frame:
    """The live options and open items of some node, renumbered in order from 0."""

    options: int
    words: int  # per bitset of options
    stride: int  # the items, padded to whole vectors with items that need nothing
    bounded: int  # whether some item has room for several options
    thin: int
    needy: int  # the items up to the last needy one, padded likewise
    vectors: int  # of masks, within those reaches

    # Offsets into the arena.
    selection: int  # [word]: which options of the previous frame these are
    names: int  # [option]: its number in the problem
    origins: int  # [option]: its number in the previous frame, or ROW_READY
    rows: int  # [option * words + word]: the options that it leaves live, not itself
    masks: int  # [word * stride + item]: the options that hold the item
    reach: int  # [item], for the first of each vector: the first word with a mask, and then the end
    ranks: int  # [item]
    item_names: int  # [item]: its number in the problem
    full: int  # [item]: the need at which it has no room left, or NEVER_FULL

    # Offsets into the lists.
    lists: int  # [option]: where its items start; one extra at the end
    lists_end: int


class History:
    """Running means for subtrees whose roots have about the same number of live options."""

    branches: int
    visits: int
    branching_work: int
    endgame_work: int
    work: int
    steps: int  # This and the next are for dense levels that were walked.
    walk_work: int
    wide_visits: int
    midgame_visits: int
    midgame_gain: int  # the work that a midgame would have saved
    credit: int  # what the cache has earned here, less what it has spent
    is_resting: int  # whether it is out of use until it has paid its debt
    trials: int  # how often that has been


STATUS = record_type(Status)
RUN = record_type(Run)
LEVEL = record_type(Level)
FRAME = record_type(Frame)
HISTORY = record_type(History)
