"""One node in sparse sets ("dancing cells"). A step costs only what it removes."""

from tilewright._kernels.bits import bit, lowest_bit
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.layout import Ints
from tilewright._kernels.search.state import (
    ANY_OPTION,
    FAILED,
    NO_OPTION,
    NOT_NEEDY,
    Level,
    Matrix,
    Sparse,
    Status,
)

_ENTRY_WORK = 16  # to remove an entry and later restore it


@routine
def _reset(matrix: Matrix, sets: Sparse, status: Status) -> None:
    """Go to the root: nothing is taken or removed, and the forced items are stacked."""
    status.taken = status.removed = status.forced = status.failed = 0
    status.needy = status.bounded = 0
    status.exact = True
    for item in range(status.items):
        size = matrix.item_start[item + 1] - matrix.item_start[item]
        need, room = 0, 1
        if item < status.primaries:
            need, room = matrix.lower[item], matrix.upper[item]
            status.exact &= need == 1 and room == 1
        sets.size[item], sets.need[item], sets.room[item] = size, need, room
        sets.block_stale[item >> status.block_shift] = 1
        status.needy += need > 0
        status.bounded += room > 1
        status.failed |= size < need
        if size == need and need > 0:
            sets.forced[status.forced] = item
            status.forced += 1
    for word in range(status.options >> 6):
        sets.alive[word] = -1
    sets.alive[status.options >> 6] = bit(status.options) - 1
    # The order within the sets is free, so it is set up only for the first subproblem.
    if status.work == 0:
        for place in range(matrix.item_start[status.items]):
            entry = matrix.item_entries[place]
            sets.members[place], sets.place[entry] = entry, place
    status.work += 1 + 8 * status.items


@inline
def is_alive(sets: Sparse, option: int) -> bool:
    return bool(sets.alive[option >> 6] & bit(option))


@inline
def remove(matrix: Matrix, sets: Sparse, status: Status, option: int) -> None:
    """Remove a live option, and note the items that it leaves forced or impossible."""
    sets.alive[option >> 6] ^= bit(option)
    sets.removed[status.removed] = option
    status.removed += 1
    forced, failed, block_shift = status.forced, status.failed, status.block_shift
    first, end = matrix.option_start[option], matrix.option_start[option + 1]
    for entry in range(first, end):
        item = matrix.entry_item[entry]
        size = sets.size[item] - 1
        sets.size[item] = size
        here, last = sets.place[entry], matrix.item_start[item] + size
        other = sets.members[last]
        sets.members[here], sets.place[other] = other, here
        sets.members[last], sets.place[entry] = entry, last
        sets.block_stale[item >> block_shift] = 1
        need = sets.need[item]
        sets.forced[forced] = item
        forced += (size == need) & (need > 0)
        failed |= size < need
    status.forced, status.failed = forced, failed
    status.work += _ENTRY_WORK * (end - first + 1)


@routine
def take(matrix: Matrix, sets: Sparse, status: Status, chosen: Ints, option: int) -> None:
    """Choose a live option and remove those that it rules out, stopping early at a failure."""
    chosen[status.taken] = option
    status.taken += 1
    first, end = matrix.option_start[option], matrix.option_start[option + 1]
    for entry in range(first, end):
        item = matrix.entry_item[entry]
        sets.need[item] -= 1
        sets.room[item] -= 1
        status.needy -= sets.need[item] == 0
    remove(matrix, sets, status, option)
    for entry in range(first, end):
        item, color = matrix.entry_item[entry], matrix.entry_color[entry]
        # Negative room marks an item that an earlier option has already colored.
        if sets.room[item] != 0:
            continue
        start = matrix.item_start[item]
        status.work += 2 * sets.size[item]
        for place in range(start + sets.size[item] - 1, start - 1, -1):
            rival = sets.members[place]
            if color == 0 or matrix.entry_color[rival] != color:
                remove(matrix, sets, status, matrix.entry_option[rival])
                if status.failed:
                    return


@routine
def start_at_clues(
    matrix: Matrix, sets: Sparse, status: Status, chosen: Ints, excluded: Ints
) -> None:
    """Go to the node, not yet settled, that the given options describe."""
    _reset(matrix, sets, status)
    status.depth = -1
    for k in range(status.given_excluded):
        if is_alive(sets, excluded[k]):
            remove(matrix, sets, status, excluded[k])
    for k in range(status.given_chosen):
        status.failed |= not is_alive(sets, chosen[k])
        if status.failed:
            return
        take(matrix, sets, status, chosen, chosen[k])


@routine
def undo(
    matrix: Matrix, sets: Sparse, status: Status, chosen: Ints, taken: int, removed: int
) -> None:
    """Return to the node at which so many options had been taken and removed."""
    for k in range(taken, status.taken):
        option = chosen[k]
        for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
            item = matrix.entry_item[entry]
            status.needy += sets.need[item] == 0
            sets.need[item] += 1
            sets.room[item] += 1
    block_shift = status.block_shift
    for k in range(removed, status.removed):
        option = sets.removed[k]
        sets.alive[option >> 6] |= bit(option)
        for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
            item = matrix.entry_item[entry]
            sets.size[item] += 1
            sets.block_stale[item >> block_shift] = 1
    status.taken, status.removed = taken, removed
    status.forced = status.failed = 0


@inline
def _slack(sets: Sparse, item: int) -> int:
    need = sets.need[item]
    return sets.size[item] - need if need > 0 else NOT_NEEDY


@inline
def _tightest_item(sets: Sparse, status: Status) -> int:
    """Find the first item of least slack, rescanning only the blocks that have changed."""
    shift, primaries = status.block_shift, status.primaries
    blocks = ((primaries - 1) >> shift) + 1
    least, best_block = NOT_NEEDY, 0
    for block in range(blocks):
        if sets.block_stale[block]:
            sets.block_stale[block] = 0
            slack = NOT_NEEDY
            for item in range(block << shift, min((block + 1) << shift, primaries)):
                slack = min(slack, _slack(sets, item))
            sets.block_slack[block] = slack
            status.work += 1 << shift
        if sets.block_slack[block] < least:
            least, best_block = sets.block_slack[block], block
    item = best_block << shift
    while _slack(sets, item) != least:
        item += 1
    status.work += 2 * blocks + (1 << shift)
    return item


@routine
def settle(matrix: Matrix, sets: Sparse, status: Status, chosen: Ints) -> tuple[int, int]:
    """Make the forced moves. Return the item to branch on, or FAILED, and its branches."""
    while status.forced > 0 and not status.failed:
        status.forced -= 1
        item = sets.forced[status.forced]
        # If the item needs more than one, taking this option stacks it again.
        if sets.need[item] > 0:
            entry = sets.members[matrix.item_start[item]]
            take(matrix, sets, status, chosen, matrix.entry_option[entry])
    if status.failed:
        return FAILED, 0
    if status.needy == 0:
        return ANY_OPTION, status.options - status.removed + 1
    item = _tightest_item(sets, status)
    return item, _slack(sets, item) + 1


@inline
def next_option(matrix: Matrix, sets: Sparse, status: Status, level: Level) -> int:
    """Find the first live option of the level's item, or NO_OPTION."""
    before = level.cursor
    if level.item == ANY_OPTION:
        if status.removed == status.options:
            return NO_OPTION
        while sets.alive[level.cursor] == 0:
            level.cursor += 1
        option = 64 * level.cursor + lowest_bit(sets.alive[level.cursor])
    else:
        start = matrix.item_start[level.item]
        option = matrix.entry_option[matrix.item_entries[start + level.cursor]]
        while not is_alive(sets, option):
            level.cursor += 1
            option = matrix.entry_option[matrix.item_entries[start + level.cursor]]
    status.work += 4 * (level.cursor - before)
    return int(option)
