"""The entry points of the search."""

from tilewright._kernels.jit import kernel
from tilewright._kernels.search.dense_walk import walk_dense
from tilewright._kernels.search.sparse_walk import start_subproblem, walk_sparse
from tilewright._kernels.search.state import NO_FRAME, Matrix, Search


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
