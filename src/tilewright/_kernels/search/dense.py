"""One node in bitsets. A step is a few vector passes over the frame's items."""

from tilewright._kernels.bits import bit, lowest_bit, popcount
from tilewright._kernels.jit import inline
from tilewright._kernels.lanes import (
    lane_numbers,
    load,
    popcounts,
    positive_lanes,
    smaller,
    smallest,
    splat,
    store,
    where_positive,
    zero_lanes,
)
from tilewright._kernels.layout import LANES, Ints
from tilewright._kernels.search.costs import frame_scan_work
from tilewright._kernels.search.frames import node_size, row_of
from tilewright._kernels.search.state import (
    ANY_OPTION,
    NO_OPTION,
    NOT_NEEDY,
    RANK_BITS,
    Dense,
    Frame,
    Level,
    Status,
)


@inline
def first_option(arena: Ints, frame: Frame, node: int, item: int, word: int) -> int:
    """Find an item's first live option from a word on, or NO_OPTION."""
    while word < frame.words:
        options = arena[node + frame.stride + word]
        if item != ANY_OPTION:
            options &= arena[frame.masks + word * frame.stride + item]
        if options:
            return int(64 * word + lowest_bit(options))
        word += 1
    return NO_OPTION


@inline
def _take(dense: Dense, index: int, node: int, child: int, option: int) -> None:
    """Write the result of choosing an option to `child`, which may be the node itself."""
    arena, frame, row = dense.arena, dense.frames[index], row_of(dense, index, option)
    words, stride = frame.words, frame.stride
    for word in range(0, words, LANES):
        store(
            arena,
            child + stride + word,
            load(arena, node + stride + word) & load(arena, row + word),
        )
    holds = frame.masks + (option >> 6) * stride
    shift, one = splat(option & 63), splat(1)
    if not frame.bounded:
        for group in range(0, stride, LANES):
            covered = load(arena, holds + group) >> shift & one
            store(arena, child + group, load(arena, node + group) - covered)
        return
    # The items that this fills up are gathered first, to keep jumps out of the vector loop.
    full, masks = frame.full, frame.masks
    for block in range(0, stride, 64):
        filled = 0
        for group in range(block, min(block + 64, stride), LANES):
            covered = load(arena, holds + group) >> shift & one
            need = load(arena, node + group) - covered
            store(arena, child + group, need)
            filled |= zero_lanes(need - load(arena, full + group) | covered - one) << group - block
        while filled:
            mask = masks + block + lowest_bit(filled)
            filled &= filled - 1
            for word in range(words):
                arena[child + stride + word] &= ~arena[mask + word * stride]


@inline
def _scan(dense: Dense, frame: Frame, node: int) -> int:
    """Work out every item's key, and return the least."""
    arena, reach, stride, masks = dense.arena, frame.reach, frame.stride, frame.masks
    least, numbers = splat(NOT_NEEDY), lane_numbers()
    for group in range(0, frame.needy, LANES):
        need = load(arena, node + group)
        slack = splat(0) - need
        for word in range(arena[reach + group], arena[reach + group + 1]):
            live = splat(arena[node + stride + word])
            slack = slack + popcounts(load(arena, masks + word * stride + group) & live)
        keys = where_positive(need, slack << splat(RANK_BITS) | numbers, splat(NOT_NEEDY))
        store(dense.keys, group, keys)
        least = smaller(least, keys)
        numbers = numbers + splat(LANES)
    return int(smallest(least))


@inline
def _has_bare_item(arena: Ints, frame: Frame, node: int, group: int) -> bool:
    """Look for a needy item without options, from a group on, at a quarter of a scan's cost."""
    reach, stride, masks = frame.reach, frame.stride, frame.masks
    for _ in range(0, frame.needy, LANES):
        options = (load(arena, node + group) - splat(1)) >> splat(63)  # 1 if it needs nothing
        for word in range(arena[reach + group], arena[reach + group + 1]):
            live = splat(arena[node + stride + word])
            options = options | load(arena, masks + word * stride + group) & live
        if zero_lanes(options):
            return True
        group = group + LANES if group + LANES < frame.needy else 0
    return False


@inline
def branch(
    dense: Dense, index: int, status: Status, level: Level, option: int, chosen: Ints
) -> tuple[int, int]:
    """Write the child that takes an option after its node, and make its forced moves.

    Return the child's least key, which is negative if it fails, and the length of `chosen`.
    """
    arena, frame = dense.arena, dense.frames[index]
    node, length = level.node, level.chosen
    child = node + node_size(frame)
    # What a move cuts off tends to be numbered close to the item that it was made for.
    near = max(0, level.item) & -LANES
    _take(dense, index, node, child, option)
    chosen[length] = arena[frame.names + option]
    length += 1
    while True:
        work = frame_scan_work(frame)
        if frame.words > 2 and _has_bare_item(arena, frame, child, near):
            status.work += 50 + (work >> 2)
            return -1, length
        key = _scan(dense, frame, child)
        status.work += work
        if key >> RANK_BITS:
            return key, length
        # All the forced moves that this scan shows are made before the next one.
        for group in range(key & -LANES, frame.needy, LANES):
            forced = zero_lanes(load(dense.keys, group) >> splat(RANK_BITS))
            while forced:
                item = group + lowest_bit(forced)
                forced &= forced - 1
                while arena[child + item] > 0:
                    option = first_option(arena, frame, child, item, arena[frame.reach + group])
                    if option == NO_OPTION:
                        return -1, length
                    _take(dense, index, child, child, option)
                    chosen[length] = arena[frame.names + option]
                    length += 1
                    status.work += 30 + (frame.stride >> 2)


@inline
def exclude(arena: Ints, frame: Frame, node: int, option: int) -> None:
    arena[node + frame.stride + (option >> 6)] ^= bit(option)


@inline
def count_live(arena: Ints, frame: Frame, node: int) -> int:
    live = 0
    for word in range(frame.words):
        live += popcount(arena[node + frame.stride + word])
    return live


@inline
def count_open(arena: Ints, frame: Frame, node: int) -> int:
    """Count the items that a compaction would keep: the needy, and the bounded with room."""
    items = 0
    for group in range(0, frame.stride, LANES):
        need = load(arena, node + group)
        room = need - load(arena, frame.full + group)
        items += popcount(positive_lanes(need) | positive_lanes(room))
    return items
