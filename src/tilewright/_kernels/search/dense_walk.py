"""The walk through a subtree whose levels are bitsets."""

from tilewright._kernels.jit import inline, routine
from tilewright._kernels.search import dense as nodes
from tilewright._kernels.search import endgame
from tilewright._kernels.search.frames import (
    arena_needed,
    compact,
    node_size,
    scan_work,
    words_for,
)
from tilewright._kernels.search.state import (
    ADAPTIVE,
    ALWAYS_COMPACT,
    ANY_OPTION,
    FAILED,
    MAX_FRAMES,
    NO_FRAME,
    NO_OPTION,
    Frame,
    History,
    Level,
    Search,
    Status,
)
from tilewright._kernels.search.tree import (
    MEAN_SHIFT,
    begin_branch,
    pop_level,
    push_level,
    record_solution,
)

# Setting up an endgame gains from a narrow frame about as much as this many branches do.
_ENDGAME_BRANCHES = 4


@inline
def _compaction_work(frame: Frame, live: int, items: int) -> int:
    return 200 + 3 * frame.stride + (live + items) * (5 + 3 * frame.words)


@inline
def _should_compact(
    status: Status, level: Level, frame: Frame, past: History, live: int, items: int
) -> bool:
    now, then = scan_work(frame.stride, frame.words), scan_work(items, words_for(live))
    if status.policy == ADAPTIVE:
        branches = min(past.branches >> MEAN_SHIFT, 1 << 30)
        wanted = 4 * then <= 3 * now and branches * (now - then) > 2 * _compaction_work(
            frame, live, items
        )
    else:
        wanted = status.policy == ALWAYS_COMPACT
    return (
        wanted
        and level.frame + 1 < MAX_FRAMES
        and level.node + node_size(frame) + arena_needed(live, items) <= status.arena_size
    )


@routine
def walk_dense(search: Search) -> None:
    """Search until the slice is over or the last dense level is finished."""
    status, dense, chosen = search.status[0], search.dense, search.chosen
    arena = dense.arena
    while status.depth >= 0 and status.work < status.deadline:
        level = search.levels[status.depth]
        if level.frame == NO_FRAME:
            return
        if level.tried >= level.stop:
            pop_level(status, level, search.history)
            continue

        frame = dense.frames[level.frame]
        excluded = begin_branch(status, level, chosen, search.excluded)
        option = nodes.first_option(arena, frame, level.node, level.item, level.cursor)
        item, slack, length, live = ANY_OPTION, 0, level.chosen, 0
        child = level.node + node_size(frame)
        if option != NO_OPTION:
            level.cursor = option >> 6
            chosen[length] = arena[frame.names + option]
            nodes.take(arena, frame, level.node, child, option)
            nodes.exclude(arena, frame, level.node, option)
            item, slack, length = nodes.settle(dense, frame, status, child, chosen, length + 1)
            if item == FAILED:
                continue
            live = nodes.count_live(arena, frame, child)
        if live == 0:
            record_solution(status, chosen, length, search.output)
            continue

        degree = 1 + (live if item == ANY_OPTION else slack)
        below = push_level(status, search.levels, item, degree, length, excluded, live)
        below.frame, below.node = level.frame, child
        past = search.history[below.size_class]
        items = nodes.count_open(arena, frame, child)
        status.work += 40
        if status.exact and max(live, items) <= 64 and endgame.should_play(status, past):
            below.after_endgame = True
            status.branches += _ENDGAME_BRANCHES
            count = endgame.play(dense, search.endgame, frame, status, child, live, items, item)
            # The endgame does not meet solutions in order, so a listing learns only of dead ends.
            if count == 0 or (count > 0 and not status.listing):
                status.found += count
                below.stop = 0
                continue
        if _should_compact(status, below, frame, past, live, items):
            status.work += _compaction_work(frame, live, items)
            below.frame += 1
            narrower = dense.frames[below.frame]
            below.node, below.item = compact(dense, frame, narrower, child, live, items, item)
