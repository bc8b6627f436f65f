"""Nodes that keep a tally for each item, for frames with many items and few conflicts.

Scanning every item after every move is wasteful in a sudoku, where a move touches a dozen out
of hundreds. In a thin frame no item is bounded, and a node's slot for an item holds its tally
instead of its need: ONE_OPTION for each live option, plus the sum of their numbers. So the
last option of an item can be read off its tally. A covered item's tally is negative.
"""

from tilewright._kernels.bits import bit, lowest_bit, popcount
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.lanes import (
    LANES,
    lane_numbers,
    load,
    smaller,
    smallest,
    splat,
    store,
    where_positive,
    zero_lanes,
)
from tilewright._kernels.layout import Ints
from tilewright._kernels.search.frames import node_size, row_of
from tilewright._kernels.search.state import (
    ITEM_BITS,
    NOT_NEEDY,
    THIN_LIST_SPACE,
    Dense,
    Frame,
    Level,
    Status,
)

_SUM_BITS = 32
_ONE_OPTION = 1 << _SUM_BITS
_COVERED = -1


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
    least, numbers = splat(NOT_NEEDY), lane_numbers() - splat(1 << ITEM_BITS)
    for group in range(0, frame.stride, LANES):
        tallies = load(arena, node + group)
        keys = (tallies >> splat(_SUM_BITS) << splat(ITEM_BITS)) + numbers
        least = smaller(least, where_positive(tallies, keys, splat(NOT_NEEDY)))
        numbers = numbers + splat(LANES)
    return smallest(least)


@routine
def branch(
    dense: Dense, index: int, status: Status, level: Level, option: int, chosen: Ints
) -> tuple[int, int]:
    """Do what `dense.branch` does, in a thin frame."""
    arena, frame, lists = dense.arena, dense.frames[index], dense.lists
    node, length = level.node, level.chosen
    child, stride, words = node + node_size(frame), frame.stride, frame.words
    for offset in range(0, node_size(frame), LANES):
        store(arena, child + offset, load(arena, node + offset))
    # The node loses the option for its later branches. Items that this leaves with one option
    # go unstacked, and are found by `_least_key` instead.
    _remove(dense, frame, node, option, 0)
    status.work += 60 + stride

    stacked = removed = 0
    while True:
        chosen[length] = arena[frame.names + option]
        length += 1
        for entry in range(lists[frame.lists + option], lists[frame.lists + option + 1]):
            arena[child + lists[entry]] = _COVERED
        row = row_of(dense, index, option)
        arena[child + stride + (option >> 6)] ^= bit(option)  # Its own items need no tallies.
        for group in range(0, words, LANES):
            live = load(arena, child + stride + group)
            stays = live & load(arena, row + group)
            store(arena, child + stride + group, stays)
            store(dense.keys, 0, live - stays)
            losing = ~zero_lanes(live - stays) & (1 << min(LANES, words - group)) - 1
            while losing:
                lane = lowest_bit(losing)
                losing &= losing - 1
                gone = dense.keys[lane]
                while gone:
                    rival = 64 * (group + lane) + lowest_bit(gone)
                    gone &= gone - 1
                    stacked = _remove(dense, frame, child, rival, stacked)
                    removed += 1
        status.work += 50 + removed * (8 + 3 * status.breadth)
        removed = 0

        tally = _COVERED
        while stacked and tally < 0:
            stacked -= 1
            tally = arena[dense.urgent[stacked]]
        if tally == 0:
            return -1, length
        if tally < 0:
            key = _least_key(arena, frame, child)
            if key >> ITEM_BITS:
                return key, length
            tally = arena[child + key]
        option = tally - _ONE_OPTION
