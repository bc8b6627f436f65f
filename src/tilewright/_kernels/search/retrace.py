"""The order in which plain Algorithm X picks the options of a solution.

It meets the solutions in the order of our tree, but makes its forced moves strictly by item.
"""

from tilewright._kernels.jit import kernel
from tilewright._kernels.layout import Int32s
from tilewright._kernels.search import sparse as nodes
from tilewright._kernels.search.state import Probe


@kernel
def retrace(probe: Probe, numbers: Int32s, end: int, owner: Int32s) -> None:
    """Reorder solutions in place, each ended by -1.

    Every primary item must be covered exactly once. `owner` has room for each item.
    """
    matrix, sets, status, chosen = probe.matrix, probe.sparse, probe.status[0], probe.chosen
    if status.work == 0:
        nodes.start_at_clues(matrix, sets, status, chosen, probe.excluded)
    start = 0
    while start < end:
        size = 0
        while numbers[start + size] >= 0:
            option = numbers[start + size]
            for entry in range(matrix.option_start[option], matrix.option_start[option + 1]):
                owner[matrix.entry_item[entry]] = option
            size += 1
        # Keep the opening that it shares with the last solution.
        for depth in range(status.taken):
            level = probe.levels[depth]
            if owner[level.item] != chosen[depth]:
                nodes.undo(matrix, sets, status, chosen, depth, level.removed)
                break
        while status.taken < size:
            status.forced = 0  # So `settle` only names the tightest item.
            level = probe.levels[status.taken]
            level.item, _ = nodes.settle(matrix, sets, status, chosen)
            level.removed = status.removed
            nodes.take(matrix, sets, status, chosen, owner[level.item])
        for depth in range(size):
            numbers[start + depth] = chosen[depth]
        start += size + 1
