"""The walk through a subtree whose levels are bitsets."""

from tilewright._kernels.jit import inline, routine
from tilewright._kernels.search import (
    cache,
    costs,
    endgame,
    midgame,
    midgame_costs,
    thin,
    wide_costs,
)
from tilewright._kernels.search import dense as nodes
from tilewright._kernels.search.frames import compact, node_size
from tilewright._kernels.search.output import record_solution
from tilewright._kernels.search.replay import list_in_order
from tilewright._kernels.search.state import (
    ANY_OPTION,
    ENDGAME_ITEMS,
    ENDGAME_SOLUTIONS,
    ITEM_MASK,
    NO_COUNT,
    NO_FRAME,
    NO_KEY,
    NO_OPTION,
    NOT_NEEDY,
    RANK_BITS,
    Dense,
    History,
    Level,
    Search,
    Status,
)
from tilewright._kernels.search.tree import (
    MEAN_SHIFT,
    begin_branch,
    note_walk,
    pop_level,
    push_level,
    size_class,
)

# Setting up an endgame gains from a narrow frame about as much as this many branches do.
_ENDGAME_BRANCHES = 4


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
            past = search.history[level.size_class]
            if status.trial_depth == status.depth + 1:
                wide_costs.end_trial(search, level)
            if level.stop:
                note_walk(status, level, past)
                midgame_costs.leave(status, level, past)
            cache.leave(search.cache, status, level, past)
            pop_level(status, level, search.history)
            continue

        index, node = level.frame, level.node
        frame = dense.frames[index]
        excluded = begin_branch(status, level, chosen, search.excluded)
        option = nodes.first_option(arena, frame, node, level.item, level.cursor)
        key, length, live = NOT_NEEDY, level.chosen, 0
        child = node + node_size(frame)
        if option != NO_OPTION:
            level.cursor = option >> 6
            if frame.thin:
                key, length = thin.branch(dense, index, status, level, option, chosen)
                if not status.listing and level.item != ANY_OPTION:
                    thin.learn(arena, frame, level.item, key < 0, length - level.chosen)
            else:
                key, length = nodes.branch(dense, index, status, level, option, chosen)
            nodes.exclude(arena, frame, node, option)
            status.steps += length - level.chosen
            if key < 0:
                continue
            live = nodes.count_live(arena, frame, child)
        if live == 0:
            record_solution(search, status, length)
            continue

        past, place, keys_end = search.history[size_class(live)], NO_KEY, level.keys_end
        if cache.should_look(status, level, frame, past, live):
            count = cache.look_up(search.cache, status, past, arena, frame, child, live, keys_end)
            if count != cache.MISS:
                status.found += count
                status.steps += past.steps >> MEAN_SHIFT
                status.deadline *= status.found < cache.MOST_FOUND
                continue
            place, keys_end = keys_end, keys_end + 2 + search.cache.keys[keys_end + 1]

        item, slack = key & ITEM_MASK, key >> RANK_BITS
        if key == NOT_NEEDY:
            item, slack = ANY_OPTION, live
            status.steps += midgame_costs.MOST_WORK  # One would give up here.
        below = push_level(status, search.levels, item, slack + 1, length, excluded, live)
        below.frame, below.node, below.key, below.keys_end = index, child, place, keys_end
        status.work += 40
        if wide_costs.may_count(status, past, live) and wide_costs.settle(
            search, below, past, live
        ):
            below.stop = 0
            continue
        may_play = midgame_costs.may_play(status, below, live)
        if live > 64 and not may_play and not costs.may_compact(status, frame, past, live):
            continue
        items = nodes.count_open(arena, frame, child)
        status.work += frame.stride >> 2
        is_small = status.exact and live <= 64 and items <= ENDGAME_ITEMS
        if is_small and costs.should_play_endgame(status, past):
            below.after_endgame = True
            status.branches += _ENDGAME_BRANCHES
            if _play_endgame(search, below, live, items):
                below.stop = 0
                continue
        if may_play and midgame_costs.has_room(status, below, frame, live, items):
            if midgame_costs.should_play(status, past):
                if midgame_costs.should_compact(status, frame, past, live, items):
                    _compact(dense, status, below, live, items)
                _play_midgame(dense, status, below, past)
                continue
            midgame_costs.prepare_comparison(below, frame, live, items)
        if costs.should_compact(status, below, frame, past, live, items):
            _compact(dense, status, below, live, items)
            if costs.should_be_thin(status, dense.frames[below.frame]):
                status.work += thin.make_thin(dense, below.frame, below.node)


@inline
def _compact(dense: Dense, status: Status, level: Level, live: int, items: int) -> None:
    status.work += costs.compaction_work(dense.frames[level.frame], live, items)
    level.node, level.item = compact(dense, level.frame, level.node, live, items, level.item)
    level.frame += 1


@inline
def _play_endgame(search: Search, level: Level, live: int, items: int) -> bool:
    """Tell whether that settles a new level."""
    status = search.status[0]
    count = endgame.play(search.dense, search.endgame, status, level, live, items)
    if count == 0 or (count > 0 and not status.listing):
        status.found += count
        return True
    if 0 < count <= ENDGAME_SOLUTIONS and count * (level.chosen + live + 1) <= status.output_limit:
        list_in_order(search, live, items, count, level.chosen)
        return True
    return False


@inline
def _play_midgame(dense: Dense, status: Status, level: Level, past: History) -> None:
    work, steps = status.work, status.steps
    count = midgame.play(
        dense, status, level, midgame_costs.most_steps(dense.frames[level.frame], past)
    )
    if count == NO_COUNT:
        midgame_costs.note_gain(past, work - status.work)
        status.steps = steps
    else:
        status.found += count
        level.stop = 0
