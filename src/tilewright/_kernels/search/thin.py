"""Nodes that keep a tally for each item, for frames with many items and few conflicts.

Scanning every item after every move is wasteful in a sudoku, where a move touches a dozen out
of hundreds. In a thin frame no item is bounded, and a node's slot for an item holds its tally
instead of its need: ONE_OPTION for each live option, plus the sum of their numbers. So the
last option of an item can be read off its tally. A covered item's tally is negative.
"""

from tilewright._kernels.bits import bit, lowest_bit, popcount, shift_down
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.lanes import (
    load,
    smaller,
    smallest,
    splat,
    store,
    where_positive,
    zero_lanes,
)
from tilewright._kernels.layout import LANES, Ints
from tilewright._kernels.search.frames import node_size, row_of
from tilewright._kernels.search.state import (
    ITEM_BITS,
    ITEM_MASK,
    NOT_NEEDY,
    RANK_BITS,
    THIN_LIST_SPACE,
    Dense,
    Frame,
    Level,
    Status,
)

_SUM_BITS = 32
_ONE_OPTION = 1 << _SUM_BITS
_COVERED = -1
_MOST_IDLE = (1 << RANK_BITS - ITEM_BITS) - 1


@routine
def make_thin(dense: Dense, index: int, node: int) -> int:
    """List the items of each option of a new frame, and tally its first node, if space allows.

    Return the work done.
    """
    arena, frame, lists = dense.arena, dense.frames[index], dense.lists
    start = frame.lists
    masks = frame.masks
    entries = 0
    for offset in range(masks, frame.full):
        entries += popcount(arena[offset])
    if start + frame.options + 1 + entries > THIN_LIST_SPACE:
        return 0

    # A counting sort: each option's slot ends up at its first item, and the next at its end.
    for option in range(frame.options + 1):
        lists[start + option] = 0
    lists[start] = start + frame.options + 1
    for item in range(frame.stride):
        tally = 0
        for word in range(frame.words):
            rest = arena[masks + word * frame.stride + item]
            while rest:
                option = 64 * word + lowest_bit(rest)
                rest &= rest - 1
                lists[start + option] += 1
                tally += _ONE_OPTION + option
        arena[node + item] = tally
    for option in range(frame.options):
        lists[start + option + 1] += lists[start + option]
    for item in range(frame.stride):
        for word in range(frame.words):
            rest = arena[masks + word * frame.stride + item]
            while rest:
                slot = start + 64 * word + lowest_bit(rest)
                rest &= rest - 1
                lists[slot] -= 1
                lists[lists[slot]] = item
    frame.thin, frame.lists_end = True, start + frame.options + 1 + entries
    return 30 * entries + 4 * frame.stride * frame.words


@inline
def _remove(dense: Dense, frame: Frame, node: int, option: int, stacked: int) -> int:
    """Take an option off its items' tallies, and stack those left with one option or none."""
    arena, lists, amount = dense.arena, dense.lists, _ONE_OPTION + option
    entry, end = lists[frame.lists + option], lists[frame.lists + option + 1]
    while entry < end:
        slot = node + lists[entry]
        entry += 1
        tally = arena[slot] - amount
        arena[slot] = tally
        dense.urgent[stacked] = slot
        stacked += tally >> (_SUM_BITS + 1) == 0
    return stacked


@inline
def _least_key(arena: Ints, frame: Frame, node: int) -> int:
    least, ranks = splat(NOT_NEEDY), frame.ranks
    for group in range(0, frame.stride, LANES):
        tallies = load(arena, node + group)
        keys = (tallies >> splat(_SUM_BITS) << splat(RANK_BITS)) + load(arena, ranks + group)
        least = smaller(least, where_positive(tallies, keys, splat(NOT_NEEDY)))
    key = smallest(least)
    return key if key == NOT_NEEDY else key - (1 << RANK_BITS)


@inline
def _take(dense: Dense, index: int, node: int, tallied: int, option: int) -> None:
    """Choose an option, but leave its rivals on the tallies."""
    arena, frame, lists = dense.arena, dense.frames[index], dense.lists
    live, row = node + frame.stride, row_of(dense, index, option)
    for entry in range(lists[frame.lists + option], lists[frame.lists + option + 1]):
        arena[node + lists[entry]] = _COVERED
    for group in range(0, frame.words, LANES):
        store(arena, live + group, load(arena, live + group) & load(arena, row + group))
    arena[tallied + (option >> 6)] ^= bit(option)  # Its own items need no tallies.


@inline
def _settle_tallies(dense: Dense, frame: Frame, status: Status, node: int, tallied: int) -> int:
    """Remove the options that are tallied but not live. Return how many items that stacks."""
    arena, live, stacked, removed = dense.arena, node + frame.stride, 0, 0
    for block in range(0, frame.words, 64):
        losing, words = 0, min(64, frame.words - block)
        for group in range(0, words, LANES):
            stays = load(arena, live + block + group)
            gone = load(arena, tallied + block + group) - stays
            store(arena, tallied + block + group, stays)
            store(dense.keys, group, gone)
            losing |= (zero_lanes(gone) ^ (1 << LANES) - 1) << group
        losing &= shift_down(-1, 64 - words)
        # One loop over all the words has just one mispredicted end.
        while losing:
            word = lowest_bit(losing)
            rivals = dense.keys[word]
            rival = 64 * (block + word) + lowest_bit(rivals)
            dense.keys[word] = rivals = rivals & rivals - 1
            losing &= losing - (rivals == 0)
            stacked = _remove(dense, frame, node, rival, stacked)
            removed += 1
    status.work += 50 + removed * (6 + 2 * status.breadth)
    return stacked


@routine
def branch(
    dense: Dense, index: int, status: Status, level: Level, option: int, chosen: Ints
) -> tuple[int, int]:
    """Do what `dense.branch` does, in a thin frame.

    Forced moves are made in rounds, since one at a time each would wait for the last.
    """
    arena, frame, urgent = dense.arena, dense.frames[index], dense.urgent
    node, length = level.node, level.chosen
    child, stride = node + node_size(frame), frame.stride
    live, tallied = child + stride, child + node_size(frame)  # The latter is scratch.
    for offset in range(0, node_size(frame), LANES):
        store(arena, child + offset, load(arena, node + offset))
    for group in range(0, frame.words, LANES):
        store(arena, tallied + group, load(arena, node + stride + group))
    # The node loses the option for its later branches. Items that this leaves with one option
    # go unstacked, and are found by `_least_key` instead.
    _remove(dense, frame, node, option, 0)
    status.work += 60 + stride

    stacked = 0
    while True:
        chosen[length] = arena[frame.names + option]
        length += 1
        _take(dense, index, child, tallied, option)
        status.work += 25
        tally = _COVERED
        while tally < 0:
            if not stacked:
                stacked = _settle_tallies(dense, frame, status, child, tallied)
            if stacked:
                stacked -= 1
                tally = arena[urgent[stacked]]
                continue
            key = _least_key(arena, frame, child)
            if key >> RANK_BITS:
                return key, length
            tally = arena[child + (key & ITEM_MASK)]
        option = tally - _ONE_OPTION
        if tally == 0 or not arena[live + (option >> 6)] & bit(option):
            return -1, length


@inline
def learn(arena: Ints, frame: Frame, item: int, failed: bool, moves: int) -> None:
    """Rank an item by what its branches settle.

    A choice that forces little then comes last, so the hard part is not searched again under it.
    """
    idleness = 0 if failed else max(0, _MOST_IDLE - 2 * moves)
    change = idleness - (arena[frame.ranks + item] >> ITEM_BITS)
    arena[frame.ranks + item] += change + 7 * (change > 0) >> 3 << ITEM_BITS
