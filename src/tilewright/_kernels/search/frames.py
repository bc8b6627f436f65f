"""The layout of frames in the arena, and compaction of one frame into a narrower one."""

from tilewright._kernels.bits import extract_bits, lowest_bit, popcount, shift_down
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.lanes import LANES
from tilewright._kernels.search.state import Dense, Frame, Ints

NEVER_FULL = 1 << 40


@inline
def words_for(options: int) -> int:
    return (options + 63) >> 6


@inline
def padded(length: int) -> int:
    return (length + LANES - 1) & -LANES


@inline
def node_size(frame: Frame) -> int:
    return frame.stride + padded(frame.words)


@inline
def scan_work(items: int, words: int) -> int:
    """Estimate the work of one branch in a frame of this size."""
    return 50 + 3 * words + (padded(items) * (3 * words + 3) >> 2)


@inline
def arena_needed(options: int, items: int) -> int:
    """Bound the space for a frame and for the longest path below it, a node per option."""
    words, stride = words_for(options), padded(items)
    frame = padded(options * (words + 1)) + stride * (words + 1)
    return frame + (options + 2) * (stride + padded(words))


@routine
def lay_out(arena: Ints, frame: Frame, start: int, options: int, items: int) -> int:
    """Place an empty frame, followed by a node with every option live; return the node."""
    words, stride = words_for(options), padded(items)
    frame.words, frame.stride = words, stride
    frame.names = start
    frame.rows = start + options
    frame.masks = start + padded(options * (words + 1))
    frame.full = frame.masks + stride * words
    node = frame.full + stride
    for offset in range(frame.rows, node + stride):
        arena[offset] = 0
    for item in range(stride):
        arena[frame.full + item] = NEVER_FULL
    for word in range(words):
        arena[node + stride + word] = shift_down(-1, max(0, 64 * (word + 1) - options))
    return node


@routine
def _squeeze(
    dense: Dense,
    live: int,
    words: int,
    count: int,
    source_step: int,
    target: int,
    target_step: int,
    target_gap: int,
) -> None:
    """Copy `count` bitsets, from `dense.sources`, keeping only the bits of the live options.

    Steps lie between the words of one bitset, and the gap between one bitset and the next.
    """
    arena, sources = dense.arena, dense.sources
    position = 0
    for word in range(words):
        selection = arena[live + word]
        if selection == 0:
            continue
        source, shift = word * source_step, position & 63
        low = target + (position >> 6) * target_step
        position += popcount(selection)
        if shift + popcount(selection) <= 64:
            for k in range(count):
                kept = extract_bits(arena[sources[k] + source], selection)
                arena[low + k * target_gap] |= kept << shift
        else:
            for k in range(count):
                kept = extract_bits(arena[sources[k] + source], selection)
                arena[low + k * target_gap] |= kept << shift
                arena[low + k * target_gap + target_step] = shift_down(kept, 64 - shift)


@routine
def compact(
    dense: Dense, old: Frame, new: Frame, node: int, options: int, items: int, item: int
) -> tuple[int, int]:
    """Copy a node into a new frame above it. Return the copy and the new number of `item`."""
    arena, sources = dense.arena, dense.sources
    live = node + old.stride
    copy = lay_out(arena, new, node + node_size(old), options, items)
    new.bounded = old.bounded

    kept, renumbered = 0, item
    for k in range(old.stride):
        need, full = arena[node + k], arena[old.full + k]
        if need > min(0, full):
            if k == item:
                renumbered = kept
            arena[copy + kept], arena[new.full + kept] = need, full
            sources[kept] = old.masks + k
            kept += 1
    _squeeze(dense, live, old.words, kept, old.stride, new.masks, new.stride, 1)

    kept = 0
    for word in range(old.words):
        rest = arena[live + word]
        while rest:
            option = 64 * word + lowest_bit(rest)
            rest &= rest - 1
            arena[new.names + kept] = arena[old.names + option]
            sources[kept] = old.rows + option * old.words
            kept += 1
    _squeeze(dense, live, old.words, kept, 1, new.rows, 1, new.words)
    return copy, renumbered
