"""The layout of frames in the arena, and compaction of one frame into a narrower one."""

from tilewright._kernels.bits import extract_bits, lowest_bit, popcount, shift_down
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.lanes import load, positive_lanes, zero_lanes
from tilewright._kernels.layout import LANES, Ints
from tilewright._kernels.search.state import Dense, Frame

NEVER_FULL = 1 << 60
ROW_READY = -1
_ALL = (1 << LANES) - 1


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
def arena_needed(options: int, items: int) -> int:
    """Bound the space for a frame and for the longest path below it, a node per option."""
    words, stride = words_for(options), padded(items)
    frame = padded(options * (words + 2)) + stride * (words + 4)
    return frame + (options + 2) * (stride + padded(words))


@routine
def lay_out(arena: Ints, frame: Frame, start: int, options: int, items: int) -> int:
    """Place a frame without masks, followed by a node with every option live; return the node."""
    words, stride = words_for(options), padded(items)
    frame.options, frame.words, frame.stride, frame.thin = options, words, stride, False
    frame.names = start
    frame.origins = start + options
    frame.rows = start + 2 * options
    frame.masks = start + padded(options * (words + 2))
    frame.full = frame.masks + stride * words
    frame.reach = frame.full + stride
    frame.ranks = frame.reach + stride
    frame.item_names = frame.ranks + stride
    node = frame.item_names + stride
    for offset in range(frame.masks, node + stride):
        arena[offset] = 0
    for item in range(stride):
        arena[frame.full + item], arena[frame.ranks + item] = NEVER_FULL, item
    for word in range(words):
        arena[node + stride + word] = shift_down(-1, max(0, 64 * (word + 1) - options))
    return node


@routine
def find_reaches(arena: Ints, frame: Frame, node: int) -> None:
    """Options tend to be listed item by item, so a scan can often skip most of the words."""
    words, stride = frame.words, frame.stride
    frame.vectors, frame.needy = 0, stride
    while frame.needy and not positive_lanes(load(arena, node + frame.needy - LANES)):
        frame.needy -= LANES
    for group in range(0, frame.needy, LANES):
        first, end = 0, words
        while first < end and zero_lanes(load(arena, frame.masks + first * stride + group)) == _ALL:
            first += 1
        while (
            first < end
            and zero_lanes(load(arena, frame.masks + (end - 1) * stride + group)) == _ALL
        ):
            end -= 1
        arena[frame.reach + group], arena[frame.reach + group + 1] = first, end
        frame.vectors += end - first


@routine
def compact(
    dense: Dense, index: int, node: int, options: int, items: int, item: int
) -> tuple[int, int]:
    """Copy a node into the next frame. Return the copy and the new number of `item`.

    The node itself must stay as it is, since rows are copied only when they are needed.
    """
    arena, sources = dense.arena, dense.sources
    old, new = dense.frames[index], dense.frames[index + 1]
    copy = lay_out(arena, new, node + node_size(old), options, items)
    new.bounded, new.selection = old.bounded, node + old.stride
    new.lists = new.lists_end = old.lists_end

    kept, renumbered = 0, item
    for k in range(old.stride):
        need, full = arena[node + k], arena[old.full + k]
        if need > min(0, full):
            if k == item:
                renumbered = kept
            arena[copy + kept], arena[new.full + kept] = 1 if old.thin else need, full
            arena[new.ranks + kept] = arena[old.ranks + k] - k + kept
            arena[new.item_names + kept] = arena[old.item_names + k]
            sources[kept] = k
            kept += 1

    names, origins, old_names, stride = new.names, new.origins, old.names, new.stride
    position = 0
    for word in range(old.words):
        selection = arena[new.selection + word]
        source, target = old.masks + word * old.stride, new.masks + (position >> 6) * stride
        shift = position & 63
        if shift + popcount(selection) > 64:
            for k in range(items):
                bits = extract_bits(arena[source + sources[k]], selection)
                arena[target + k] |= bits << shift
                arena[target + stride + k] = shift_down(bits, 64 - shift)
        elif selection:
            for k in range(items):
                arena[target + k] |= extract_bits(arena[source + sources[k]], selection) << shift
        while selection:
            option = 64 * word + lowest_bit(selection)
            selection &= selection - 1
            arena[names + position], arena[origins + position] = arena[old_names + option], option
            position += 1
    find_reaches(arena, new, copy)
    return copy, renumbered


@routine
def _copy_row(dense: Dense, index: int, option: int) -> None:
    """Bring an option's row down from the nearest frame that has it."""
    arena, frames, numbers = dense.arena, dense.frames, dense.lineage
    last = index
    numbers[index] = option
    while arena[frames[index].origins + numbers[index]] != ROW_READY:
        numbers[index - 1] = arena[frames[index].origins + numbers[index]]
        index -= 1
    while index < last:
        old, new = frames[index], frames[index + 1]
        source = old.rows + numbers[index] * old.words
        index += 1
        arena[new.origins + numbers[index]] = ROW_READY
        target, selections = new.rows + numbers[index] * new.words, new.selection
        end = target + new.words
        neighbor = arena[end]  # A row that fills its last word spills nothing, but does so here.
        pending = shift = 0
        for word in range(old.words):
            selection = arena[selections + word]
            bits = extract_bits(arena[source + word], selection)
            pending |= bits << (shift & 63)
            arena[target + (shift >> 6)] = pending
            spill = shift_down(shift_down(bits, 1), ~shift & 63)
            following = shift + popcount(selection)
            pending = spill if (following ^ shift) >> 6 else pending
            shift = following
        arena[target + (shift >> 6)] = pending
        arena[end] = neighbor


@inline
def row_of(dense: Dense, index: int, option: int) -> int:
    """Return the offset of the options that stay live when this one is taken."""
    frame = dense.frames[index]
    if dense.arena[frame.origins + option] != ROW_READY:
        _copy_row(dense, index, option)
    return frame.rows + option * frame.words
