"""The walk through the top of the tree, whose levels are sparse sets."""

from tilewright._kernels.jit import routine
from tilewright._kernels.search import sparse as nodes
from tilewright._kernels.search.cache import goes_by_items
from tilewright._kernels.search.costs import should_hand_over
from tilewright._kernels.search.handover import hand_over
from tilewright._kernels.search.output import record_solution
from tilewright._kernels.search.state import FAILED, NO_FRAME, NO_OPTION, Search
from tilewright._kernels.search.tree import (
    begin_branch,
    pop_level,
    push_level,
    updated_mean,
)


@routine
def _descend(search: Search, excluded: int) -> None:
    """Settle the current node: it fails, is a solution, or becomes a new level."""
    status = search.status[0]
    item, degree = nodes.settle(search.matrix, search.sparse, status, search.chosen)
    if item == FAILED:
        return
    live = status.options - status.removed
    if live == 0:
        record_solution(search, status, status.taken)
        return
    level = push_level(status, search.levels, item, degree, status.taken, excluded, live)
    level.frame, level.removed = NO_FRAME, status.removed
    # Starting over would make an item that is covered many times cost quadratic time.
    if status.depth > 0 and search.levels[status.depth - 1].item == item:
        level.cursor = search.levels[status.depth - 1].cursor


@routine
def start_subproblem(search: Search) -> None:
    """Go from the root to the node that the given options describe."""
    status = search.status[0]
    nodes.start_at_clues(search.matrix, search.sparse, status, search.chosen, search.excluded)
    status.epoch += goes_by_items(status)
    status.trial_depth = 0
    _descend(search, status.given_excluded)
    if status.depth == 0:
        search.levels[0].stop = min(search.levels[0].stop, status.stop_branch)


@routine
def walk_sparse(search: Search) -> None:
    """Search until the slice is over, the subproblem is finished or a level turns dense."""
    matrix, sets, status, chosen = search.matrix, search.sparse, search.status[0], search.chosen
    while status.depth >= 0 and status.work < status.deadline:
        level = search.levels[status.depth]
        if level.tried >= level.stop:
            pop_level(status, level, search.history)
            continue

        work_before = status.work
        nodes.undo(matrix, sets, status, chosen, level.chosen, level.removed)
        if level.tried > 0:
            # No item has less slack than this one, so none fails here and none is forced
            # before the last branch.
            nodes.remove(matrix, sets, status, chosen[level.chosen])
            level.removed += 1
        skipping = status.depth == 0 and level.tried < status.first_branch
        past = search.history[level.size_class]
        if not skipping and should_hand_over(matrix, status, level, past):
            hand_over(matrix, sets, search.dense, status, level)
            return

        excluded = begin_branch(status, level, chosen, search.excluded)
        option = nodes.next_option(matrix, sets, status, level)
        if skipping:
            chosen[level.chosen] = option
            continue
        if option != NO_OPTION:
            nodes.take(matrix, sets, status, chosen, option)
        _descend(search, excluded)
        status.work += 100
        status.sparse_branch_work = updated_mean(
            status.sparse_branch_work, status.work - work_before
        )
