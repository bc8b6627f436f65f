"""One node in bitsets. A step is a few vector passes over the frame's items."""

from tilewright._kernels.bits import bit, lowest_bit, popcount
from tilewright._kernels.jit import inline
from tilewright._kernels.lanes import (
    LANES,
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
from tilewright._kernels.search.frames import scan_work
from tilewright._kernels.search.state import (
    ANY_OPTION,
    FAILED,
    NO_OPTION,
    Dense,
    Frame,
    Ints,
    Status,
)

# An item's key is its slack and then its number, in 32 bits.
_ITEM_BITS = 16
_NOT_NEEDY = 2**31 - 1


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
def take(arena: Ints, frame: Frame, node: int, child: int, option: int) -> None:
    """Write the result of choosing an option to `child`, which may be the node itself."""
    words, stride = frame.words, frame.stride
    row = frame.rows + option * words
    for word in range(0, words, LANES):
        store(arena, child + stride + word, load(arena, node + stride + word) & load(arena, row + word))
    holds = frame.masks + (option >> 6) * stride
    shift, one = splat(option & 63), splat(1)
    for group in range(0, stride, LANES):
        covered = load(arena, holds + group) >> shift & one
        store(arena, child + group, load(arena, node + group) - covered)
    if frame.bounded:
        for group in range(0, stride, LANES):
            covered = load(arena, holds + group) >> shift & one
            room = load(arena, child + group) - load(arena, frame.full + group)
            filled = zero_lanes(room | covered - one)
            while filled:
                mask = frame.masks + group + lowest_bit(filled)
                filled &= filled - 1
                for word in range(words):
                    arena[child + stride + word] &= ~arena[mask + word * stride]


@inline
def _scan(dense: Dense, frame: Frame, node: int) -> int:
    """Work out every item's key, and return the least."""
    arena, words, stride, masks = dense.arena, frame.words, frame.stride, frame.masks
    least, numbers = splat(_NOT_NEEDY), lane_numbers()
    for group in range(0, stride, LANES):
        need = load(arena, node + group)
        slack = splat(0) - need
        for word in range(words):
            live = splat(arena[node + stride + word])
            slack = slack + popcounts(load(arena, masks + word * stride + group) & live)
        keys = where_positive(need, slack << splat(_ITEM_BITS) | numbers, splat(_NOT_NEEDY))
        store(dense.keys, group, keys)
        least = smaller(least, keys)
        numbers = numbers + splat(LANES)
    return int(smallest(least))


@inline
def settle(
    dense: Dense, frame: Frame, status: Status, node: int, chosen: Ints, length: int
) -> tuple[int, int, int]:
    """Make the forced moves, all that a scan shows before the next scan.

    Return the item to branch on or FAILED, its slack, and the new length of `chosen`.
    """
    arena = dense.arena
    while True:
        key = _scan(dense, frame, node)
        status.work += scan_work(frame.stride, frame.words)
        if key < 0:
            return FAILED, 0, length
        if key == _NOT_NEEDY:
            return ANY_OPTION, 0, length
        if key >> _ITEM_BITS:
            return key & (1 << _ITEM_BITS) - 1, key >> _ITEM_BITS, length
        for group in range(key & -LANES, frame.stride, LANES):
            forced = zero_lanes(load(dense.keys, group) >> splat(_ITEM_BITS))
            while forced:
                item = group + lowest_bit(forced)
                forced &= forced - 1
                while arena[node + item] > 0:
                    option = first_option(arena, frame, node, item, 0)
                    if option == NO_OPTION:
                        return FAILED, 0, length
                    take(arena, frame, node, node, option)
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
