"""The entry points of the search."""

from tilewright._kernels.bits import bit_length
from tilewright._kernels.jit import kernel
from tilewright._kernels.search.cache import FOUND_MASK
from tilewright._kernels.search.dense_walk import walk_dense
from tilewright._kernels.search.sparse_walk import start_subproblem, walk_sparse
from tilewright._kernels.search.state import NO_FRAME, SIZE_CLASSES, Given, Matrix, Search


@kernel
def index_entries(matrix: Matrix, options: int, items: int) -> None:
    """Fill in `entry_option`, `item_start` (given as zeros) and `item_entries`."""
    entries = matrix.option_start[options]
    for option in range(options):
        for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
            matrix.entry_option[entry] = option
            matrix.item_start[matrix.entry_item[entry]] += 1
    for item in range(items):
        matrix.item_start[item + 1] += matrix.item_start[item]
    for entry in range(entries - 1, -1, -1):
        item = matrix.entry_item[entry]
        matrix.item_start[item] -= 1
        matrix.item_entries[matrix.item_start[item]] = entry


@kernel
def run_slice(search: Search, work: int, wanted: int) -> tuple[int, int, bool]:
    """Search for about so much work, or until so many solutions are listed.

    Return the solutions found, the length of the output, and whether the subproblem is finished.
    """
    status = search.status[0]
    status.found_earlier = status.found_earlier + status.found & FOUND_MASK
    status.found = status.output_size = 0
    status.wanted, status.deadline = wanted, status.work + work
    if status.starting:
        status.starting = False
        start_subproblem(search)
    while status.depth >= 0 and status.work < status.deadline:
        if search.levels[status.depth].frame == NO_FRAME:
            walk_sparse(search)
        else:
            walk_dense(search)
    return status.found, status.output_size, status.depth < 0


@kernel
def glance(
    room: Search,
    given: Given,
    options: int,
    items: int,
    primaries: int,
    forced: int,
    unusable: int,
    work: int,
    wanted: int,
) -> tuple[int, int, bool, int]:
    """Run the first slice of a problem in arrays that have served others. A count wants none.

    Return what `run_slice` does, and the work.
    """
    index, status = room.matrix, room.status[0]
    matrix = Matrix(
        given.option_start,
        given.entry_item,
        given.entry_color,
        index.entry_option,
        index.item_start,
        index.item_entries,
        given.lower,
        given.upper,
    )
    for item in range(items + 1):
        matrix.item_start[item] = 0
    index_entries(matrix, options, items)
    for size in range(SIZE_CLASSES):
        past = room.history[size]
        past.branches = past.visits = past.branching_work = past.endgame_work = 0
        past.work = past.credit = past.is_resting = past.trials = 0
        past.steps = past.walk_work = past.wide_visits = 0
        past.midgame_visits = past.midgame_gain = 0
    for k in range(forced):
        room.chosen[k] = given.forced[k]
    for k in range(unusable):
        room.excluded[k] = given.unusable[k]
    status.options, status.items, status.primaries = options, items, primaries
    status.block_shift = max(5, bit_length(primaries | 1) + 1 >> 1)
    status.listing, status.starting = wanted > 0, True
    status.given_chosen, status.given_excluded = forced, unusable
    status.epoch += 1
    status.work = status.branches = status.steps = status.sparse_branch_work = 0
    status.paused_at = status.saved = 0
    search = Search(
        matrix,
        room.sparse,
        room.dense,
        room.endgame,
        room.wide,
        room.cache,
        room.output,
        room.status,
        room.levels,
        room.history,
        room.chosen,
        room.excluded,
    )
    found, size, is_finished = run_slice(search, work, wanted)
    return found, size, is_finished, status.work
