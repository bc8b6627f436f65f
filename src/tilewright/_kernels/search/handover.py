"""The change from sparse sets to bitsets, once what remains is small enough."""

from tilewright._kernels.bits import bit, lowest_bit, popcount
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.layout import Ints
from tilewright._kernels.search.costs import handover_work, should_be_thin
from tilewright._kernels.search.frames import ROW_READY, find_reaches, lay_out, words_for
from tilewright._kernels.search.state import Dense, Frame, Level, Matrix, Sparse, Status
from tilewright._kernels.search.thin import make_thin


@inline
def _is_counted(sets: Sparse, item: int) -> bool:
    """Tell whether a frame must count an item's covers, rather than leave it to the rows."""
    return bool(sets.need[item] > 0 or 1 < sets.room[item] < sets.size[item])


@routine
def _number_options(matrix: Matrix, sets: Sparse, dense: Dense, status: Status) -> int:
    """Number the live options, mark their items, and return how many of those are counted."""
    number = counted = 0
    for word in range(words_for(status.options)):
        rest = sets.alive[word]
        while rest:
            option = 64 * word + lowest_bit(rest)
            rest &= rest - 1
            dense.local[option] = number
            dense.arena[number] = option  # The first frame starts with its names.
            number += 1
            for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
                item = matrix.entry_item[entry]
                if not dense.touched[item >> 6] & bit(item):
                    dense.touched[item >> 6] |= bit(item)
                    counted += _is_counted(sets, item)
    return counted


@inline
def _add_conflicts(arena: Ints, frame: Frame, option: int, rivals: int) -> None:
    row = frame.rows + option * frame.words
    for word in range(frame.words):
        arena[row + word] |= arena[rivals + word]


@inline
def _toggle_chain(dense: Dense, head: int, bitset: int) -> None:
    while head:
        dense.arena[bitset + (head - 1 >> 6)] ^= bit(head - 1)
        head = dense.color_next[head - 1]


@routine
def _add_item_conflicts(
    matrix: Matrix, sets: Sparse, dense: Dense, frame: Frame, item: int, holders: int
) -> None:
    """Set the holders of an item against one another, but for those that share a color."""
    start = matrix.item_start[item]
    for place in range(start, start + sets.size[item]):
        entry = sets.members[place]
        option, color = dense.local[matrix.entry_option[entry]], matrix.entry_color[entry]
        if color == 0:
            _add_conflicts(dense.arena, frame, option, holders)
        else:
            dense.color_next[option] = dense.color_head[color]
            dense.color_head[color] = option + 1
    for place in range(start, start + sets.size[item]):
        color = matrix.entry_color[sets.members[place]]
        head = link = dense.color_head[color]
        dense.color_head[color] = 0
        _toggle_chain(dense, head, holders)
        while link:
            _add_conflicts(dense.arena, frame, link - 1, holders)
            link = dense.color_next[link - 1]
        _toggle_chain(dense, head, holders)


@routine
def hand_over(matrix: Matrix, sets: Sparse, dense: Dense, status: Status, level: Level) -> None:
    """Make the current sparse level dense, in the first frame."""
    arena, frame = dense.arena, dense.frames[0]
    options = status.options - status.removed
    status.work += handover_work(matrix, status)
    status.epoch += not status.exact
    items = _number_options(matrix, sets, dense, status)
    node = lay_out(arena, frame, 0, options, items)
    frame.bounded = status.needs_rows = False
    for offset in range(frame.rows, frame.masks):
        arena[offset] = 0
    holders = node + frame.stride + frame.words  # Scratch, until the first child is made.
    number, entries, branching_item = 0, 0, level.item
    for block in range(words_for(status.items)):
        while dense.touched[block]:
            item = 64 * block + lowest_bit(dense.touched[block])
            dense.touched[block] ^= bit(item)
            for word in range(frame.words):
                arena[holders + word] = 0
            start = matrix.item_start[item]
            for place in range(start, start + sets.size[item]):
                option = dense.local[matrix.entry_option[sets.members[place]]]
                arena[holders + (option >> 6)] |= bit(option)
            if sets.room[item] == 1:
                _add_item_conflicts(matrix, sets, dense, frame, item, holders)
                status.needs_rows |= sets.size[item] > 1 and not _is_counted(sets, item)
            if _is_counted(sets, item):
                for word in range(frame.words):
                    arena[frame.masks + word * frame.stride + number] = arena[holders + word]
                arena[node + number], arena[frame.item_names + number] = sets.need[item], item
                if sets.room[item] > 1:
                    arena[frame.full + number] = sets.need[item] - sets.room[item]
                    frame.bounded = True
                if item == branching_item:
                    level.item = number
                number += 1
                entries += sets.size[item]

    # So far the rows hold what an option rules out.
    for option in range(options):
        arena[frame.rows + option * frame.words + (option >> 6)] |= bit(option)
        arena[frame.origins + option] = ROW_READY
    conflicts = 0
    for offset in range(frame.rows, frame.rows + options * frame.words):
        conflicts += popcount(arena[offset])
        arena[offset] = ~arena[offset]
    level.frame, level.node, level.cursor = 0, node, 0
    status.breadth = (entries + options // 2) // options
    status.rivalry = 1024 * conflicts // (options * options)
    find_reaches(arena, frame, node)
    frame.lists = frame.lists_end = 0
    if should_be_thin(status, frame):
        status.work += make_thin(dense, level.frame, node)
