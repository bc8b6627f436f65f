"""When to play a midgame. A walked level can count the steps that one would have taken."""

from tilewright._kernels.jit import inline
from tilewright._kernels.layout import LANES
from tilewright._kernels.search import cache
from tilewright._kernels.search.costs import compaction_work
from tilewright._kernels.search.frames import arena_needed, node_size, padded, words_for
from tilewright._kernels.search.state import (
    ADAPTIVE,
    ALWAYS_MIDGAME,
    ANY_OPTION,
    MAX_FRAMES,
    MIDGAME_OPTIONS,
    MIDGAME_SPACE,
    Frame,
    History,
    Level,
    Status,
)
from tilewright._kernels.search.tree import MEAN_SHIFT, steps_below

MOST_WORK = 1 << 22  # A midgame cannot be paused.

_WALK_PERIOD = 16
_GAIN_SHIFT = 3
_MOST_TIMES_THE_MEAN = 24


@inline
def setup_work(items: int) -> int:
    return 300 + 6 * items


@inline
def step_work(frame: Frame, options: int, items: int) -> int:
    words = words_for(options)
    return 36 + 3 * words + (padded(items) * (words + 4) >> 3) + 16 * frame.bounded


@inline
def may_play(status: Status, level: Level, live: int) -> bool:
    if live > MIDGAME_OPTIONS or level.item == ANY_OPTION:
        return False
    return status.policy != ADAPTIVE or not cache.needs_the_walk(status, 50)


@inline
def has_room(status: Status, level: Level, frame: Frame, live: int, items: int) -> bool:
    nodes = MIDGAME_SPACE * (frame.stride + LANES)
    end = level.node + node_size(frame) + arena_needed(live, items) + nodes
    return level.frame + 1 < MAX_FRAMES and end <= status.arena_size


@inline
def should_play(status: Status, past: History) -> bool:
    """Play where that would have paid lately, but walk now and then to see if it still does."""
    if status.policy != ADAPTIVE:
        return status.policy == ALWAYS_MIDGAME
    visits = past.midgame_visits = past.midgame_visits + 1
    is_due_to_walk = visits & visits - 1 == 0 or visits % _WALK_PERIOD == 0
    return past.midgame_gain > 0 and not is_due_to_walk


@inline
def should_compact(status: Status, frame: Frame, past: History, live: int, items: int) -> bool:
    if frame.thin or frame.options > MIDGAME_OPTIONS:
        return True
    gain = step_work(frame, frame.options, frame.stride) - step_work(frame, live, items)
    rows = status.needs_rows * live * (80 + 5 * frame.words)
    return (past.steps >> MEAN_SHIFT) * gain > compaction_work(frame, live, items) + rows


@inline
def most_steps(frame: Frame, past: History) -> int:
    """A subtree that is far larger than its forerunners may be one that the cache cuts short."""
    most = MOST_WORK // step_work(frame, frame.options, frame.stride)
    return min(most, 200 + (_MOST_TIMES_THE_MEAN * past.steps >> MEAN_SHIFT))


@inline
def note_gain(past: History, gain: int) -> None:
    past.midgame_gain += gain - (past.midgame_gain >> _GAIN_SHIFT)


@inline
def prepare_comparison(level: Level, frame: Frame, live: int, items: int) -> None:
    level.step_work = step_work(frame, live, items)
    level.setup_work = setup_work(items) + compaction_work(frame, live, items)


@inline
def leave(status: Status, level: Level, past: History) -> None:
    """Compare the walk of a finished level with a midgame."""
    if level.step_work:
        played = level.setup_work + steps_below(status, level) * level.step_work
        has_listed = status.listing and status.found_earlier + status.found != level.found_before
        would_give_up = has_listed or played > MOST_WORK // 2
        walked = status.work - level.work_before
        note_gain(past, -(min(played, MOST_WORK) >> 1) if would_give_up else walked - played)
