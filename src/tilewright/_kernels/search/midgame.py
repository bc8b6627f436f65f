"""Counting the solutions below a node of a frame, many nodes at a time.

The walk waits for each node's scan before it knows what to do next, and mostly guesses wrong. The
midgame keeps a stack of nodes, and takes the top few through each step together, in loops whose
jumps hardly depend on the nodes. So the processor overlaps them. In return it scans after every
forced move, and goes without compaction, the cache and the endgame.
"""

from tilewright._kernels.bits import bit, lowest_bit
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.lanes import (
    lane,
    lane_numbers,
    load,
    popcounts,
    smaller,
    smallest,
    splat,
    store,
    where_positive,
    zero_lanes,
)
from tilewright._kernels.layout import LANES
from tilewright._kernels.search.dense import count_live
from tilewright._kernels.search.frames import NEVER_FULL, node_size, row_of
from tilewright._kernels.search.midgame_costs import setup_work, step_work
from tilewright._kernels.search.state import (
    ITEM_MASK,
    MIDGAME_NODES,
    NO_COUNT,
    NOT_NEEDY,
    RANK_BITS,
    Dense,
    Frame,
    Level,
    Status,
)

_AT_ONCE = 16
# An entry of the stack is a node's key, above its offset in the arena.
_OFFSET_BITS = 24
_OFFSET_MASK = (1 << _OFFSET_BITS) - 1
_ONE_SLACK = 1 << RANK_BITS + _OFFSET_BITS


@inline
def _prepare(dense: Dense, frame: Frame, status: Status, level: Level) -> tuple[int, int]:
    """Lay out two tables and the stack after a level's node, and return the tables' offsets.

    For each item, `holders` has a vector of its options, and `last` the need at which a cover
    fills it up, unless the rows see to that.
    """
    arena, stack, stride, size = dense.arena, dense.waiting, frame.stride, node_size(frame)
    last = level.node + size
    holders, masks, full, words = last + stride, frame.masks, frame.full, frame.words
    once = NEVER_FULL if status.needs_rows else 1
    for item in range(stride):
        arena[last + item] = once if arena[full + item] == NEVER_FULL else arena[full + item] + 1
        store(arena, holders + item * LANES, splat(0))
    for word in range(words):
        for item in range(stride):
            arena[holders + item * LANES + word] = arena[masks + word * stride + item]
    first = holders + stride * LANES
    # The entries above the top hold the offsets that are free.
    for place in range(MIDGAME_NODES):
        stack[place] = first + place * size
    for offset in range(0, size, LANES):
        store(arena, first + offset, load(arena, level.node + offset))
    stack[0] += (level.degree - 1) * _ONE_SLACK + (level.item << _OFFSET_BITS)
    return holders, last


@inline
def _choose(dense: Dense, stride: int, holders: int, first: int, count: int) -> None:
    """Move each node's next option to a new child, whose entry holds that instead of a key."""
    arena, stack = dense.arena, dense.waiting
    for place in range(first, first + count):
        entry, child = stack[place], stack[place + count] & _OFFSET_MASK
        live = (entry & _OFFSET_MASK) + stride
        mask, options = holders + (entry >> _OFFSET_BITS & ITEM_MASK) * LANES, load(arena, live)
        word = lowest_bit(~zero_lanes(options & load(arena, mask)))
        option = 64 * word + lowest_bit(arena[live + word] & arena[mask + word])
        store(arena, child + stride, options)
        arena[live + word] ^= bit(option)
        stack[place], stack[place + count] = entry - _ONE_SLACK, option << _OFFSET_BITS | child


@inline
def _apply_rows(dense: Dense, index: int, first: int, count: int) -> None:
    arena, stack, stride = dense.arena, dense.waiting, dense.frames[index].stride
    for place in range(first + count, first + 2 * count):
        live = (stack[place] & _OFFSET_MASK) + stride
        row = row_of(dense, index, stack[place] >> _OFFSET_BITS)
        store(arena, live, load(arena, live) & load(arena, row))


@inline
def _fill_items(
    dense: Dense, frame: Frame, holders: int, last: int, first: int, count: int
) -> None:
    """Remove the options of the items that the children fill up."""
    arena, stack, stride, masks = dense.arena, dense.waiting, frame.stride, frame.masks
    for place in range(first, first + count):
        node, entry = stack[place] & _OFFSET_MASK, stack[place + count]
        live, option = (entry & _OFFSET_MASK) + stride, entry >> _OFFSET_BITS
        holds, own = masks + (option >> 6) * stride, splat(bit(option))
        gone = where_positive(lane_numbers() ^ splat(option >> 6), splat(0), own)
        block = 0
        while block < stride:
            filled, group, end = 0, block, min(block + 64, stride)
            while group < end:
                is_last = load(arena, node + group) ^ load(arena, last + group)
                filled |= zero_lanes(is_last | load(arena, holds + group) & own ^ own) << (
                    group & 63
                )
                group += LANES
            while filled:
                gone = gone | load(arena, holders + (block + lowest_bit(filled)) * LANES)
                filled &= filled - 1
            block = end
        store(arena, live, load(arena, live) & ~gone)


@inline
def _scan(dense: Dense, frame: Frame, first: int, count: int, words: int) -> None:
    """Work out the children's needs, and their keys."""
    arena, stack, stride, masks = dense.arena, dense.waiting, frame.stride, frame.masks
    for place in range(first, first + count):
        node, entry = stack[place] & _OFFSET_MASK, stack[place + count]
        child, option = entry & _OFFSET_MASK, entry >> _OFFSET_BITS
        holds, shift = masks + (option >> 6) * stride, splat(option & 63)
        least, numbers, live = splat(NOT_NEEDY), lane_numbers(), load(arena, child + stride)
        group = 0
        while group < stride:
            need = load(arena, node + group) - (load(arena, holds + group) >> shift & splat(1))
            store(arena, child + group, need)
            slack = splat(0) - need
            for word in range(words):
                holders = load(arena, masks + word * stride + group)
                slack = slack + popcounts(holders & splat(lane(live, word)))
            keys = where_positive(need, slack << splat(RANK_BITS) | numbers, splat(NOT_NEEDY))
            least, numbers = smaller(least, keys), numbers + splat(LANES)
            group += LANES
        stack[place + count] = smallest(least) << _OFFSET_BITS | child


@inline
def _scan_by_width(dense: Dense, frame: Frame, first: int, count: int) -> None:
    """Each width gets code of its own, with the live options in registers."""
    words = frame.words
    if words == 1:
        _scan(dense, frame, first, count, 1)
    elif words == 2:
        _scan(dense, frame, first, count, 2)
    elif words == 3:
        _scan(dense, frame, first, count, 3)
    elif words == 4:
        _scan(dense, frame, first, count, 4)
    elif words == 5:
        _scan(dense, frame, first, count, 5)
    elif words == 6:
        _scan(dense, frame, first, count, 6)
    elif words == 7:
        _scan(dense, frame, first, count, 7)
    else:
        _scan(dense, frame, first, count, 8)


@routine
def play(dense: Dense, status: Status, level: Level, most_steps: int) -> int:
    """Count the solutions below a new level, or give up. A listing gives up at its first."""
    arena, stack, frame = dense.arena, dense.waiting, dense.frames[level.frame]
    holders, last = _prepare(dense, frame, status, level)
    top, solutions, steps, is_stuck = 1, 0, 0, False
    while top and not is_stuck:
        # Fewer at once as the stack fills, which leaves room to go deeper.
        count = min(top, _AT_ONCE, MIDGAME_NODES - top + 7 >> 3)
        steps, end, top = steps + count, top + count, top - count
        _choose(dense, frame.stride, holders, top, count)
        if status.needs_rows:
            _apply_rows(dense, level.frame, top, count)
        if frame.bounded or not status.needs_rows:
            _fill_items(dense, frame, holders, last, top, count)
        _scan_by_width(dense, frame, top, count)
        for place in range(top + count, top + count if status.exact else end):
            if stack[place] >> _OFFSET_BITS == NOT_NEEDY:
                # With live options it would branch on ANY_OPTION, which is left to the walk.
                is_stuck |= count_live(arena, frame, stack[place] & _OFFSET_MASK) > 0
        # Nodes that have failed, are solved or have no branch left go above the top.
        for place in range(top, end):
            entry = stack[place]
            stack[place], stack[top] = stack[top], entry
            is_solved = entry >> _OFFSET_BITS == NOT_NEEDY
            solutions += is_solved
            top += (entry >= 0) - is_solved
        is_stuck |= top == MIDGAME_NODES or (top > 0 and steps > most_steps)
        is_stuck |= solutions * status.listing > 0
    status.work += setup_work(frame.stride)
    status.work += steps * step_work(frame, frame.options, frame.stride)
    status.steps += steps
    status.branches += steps >> 1
    return NO_COUNT if is_stuck else solutions
