"""Listing an endgame's solutions in the order of the search tree, which it did not follow.

With the solutions in hand, only the nodes that have two or more of them need a look.
"""

from tilewright._kernels.bits import lowest_bit, popcount
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.search.output import prepare_merging, record_merged, record_solution
from tilewright._kernels.search.state import Endgame, Search

_NO_KEY = 1 << 20
_FEW = 2  # solutions, which are sorted one by one


@inline
def _branching_options(game: Endgame, items: int, live: int) -> tuple[int, int]:
    """Make the forced moves. Return the options of the item to branch on, and all live ones.

    The node has solutions, so an item without live options is a covered one.
    """
    while True:
        least = _NO_KEY
        for item in range(items):
            size = popcount(game.holders[item] & live)
            least = min(least, size << 8 | item if size else _NO_KEY)
        options = game.holders[least & 255] & live
        if least >> 8 > 1:
            return options, live
        live &= game.compatible[lowest_bit(options)]


@routine
def list_in_order(search: Search, options: int, items: int, count: int, taken: int) -> None:
    game, status = search.endgame, search.status[0]
    solutions, groups = game.solutions, game.groups
    groups[0], groups[1], groups[2], top = -1, 0, count, 3
    merging = count > _FEW and not status.shuffled
    if merging:
        prepare_merging(search, status, taken, options)
    while top:
        top -= 3
        live, first, end = groups[top], groups[top + 1], groups[top + 2]
        if end - first == 1 and merging:
            record_merged(search, status, taken, solutions[first])
            continue
        if end - first == 1:
            rest, length = solutions[first], taken
            while rest:
                search.chosen[length] = game.names[lowest_bit(rest)]
                rest &= rest - 1
                length += 1
            record_solution(search, status, length)
            continue
        options, live = _branching_options(game, items, live)
        status.work += 30 + 3 * items + 10 * (end - first)
        # Each solution has just one of the options. The last branch is stacked first.
        for k in range(first + 1, end):
            solution, place = solutions[k], k
            while place > first and lowest_bit(solutions[place - 1] & options) > lowest_bit(
                solution & options
            ):
                solutions[place] = solutions[place - 1]
                place -= 1
            solutions[place] = solution
        while end > first:
            option, start = solutions[end - 1] & options, end - 1
            while start > first and solutions[start - 1] & option:
                start -= 1
            groups[top] = live & game.compatible[lowest_bit(option)]
            groups[top + 1], groups[top + 2] = start, end
            top, end = top + 3, start
