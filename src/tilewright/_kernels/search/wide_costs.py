"""When to count in columns. Now and then a subtree is counted both ways, to compare their costs."""

from tilewright._kernels.jit import inline, routine
from tilewright._kernels.search import cache, wide
from tilewright._kernels.search.state import (
    ADAPTIVE,
    ALWAYS_WIDE,
    NO_COUNT,
    WIDE_OPTIONS,
    History,
    Level,
    Search,
    Status,
)
from tilewright._kernels.search.tree import MEAN_SHIFT, steps_below

_LEAST_WALK = 1 << 15
_BUSY_COLUMNS = 440
_SPARE_ROUNDS = 16  # in which the columns fill up and run empty
_MOST_ROUNDS = 256  # that are expected. With more, the children's smaller problems are quicker.
_WALK_PERIOD = 8
_MOST_TIMES_THE_MEAN = 16
_MOST_WORK = 1 << 26  # A wide count cannot be paused.
_FIRST_TRIAL, _TRIAL_PERIOD = 16, 32  # times a trial's work


@inline
def _round_work(search: Search, status: Status, live: int) -> int:
    entries = live * search.matrix.option_start[status.options] // status.options
    return int((200 + 20 * live + 14 * entries) * status.vector_parts)


@inline
def may_count(status: Status, past: History, live: int) -> bool:
    """A quick test, which every level passes that `settle` might settle."""
    is_large = past.walk_work >> MEAN_SHIFT > _LEAST_WALK or status.policy == ALWAYS_WIDE
    return is_large and live <= WIDE_OPTIONS and status.vector_parts * status.exact > 0


@inline
def _allowed_work(search: Search, level: Level, past: History, round_work: int) -> int:
    """Return what a wide count may spend on a new level: nothing if a walk looks quicker."""
    status = search.status[0]
    if status.policy != ADAPTIVE:
        return _MOST_WORK * (status.policy == ALWAYS_WIDE)
    walk, spare = past.walk_work >> MEAN_SHIFT, _SPARE_ROUNDS * round_work
    if status.trial_depth or 2 * walk < spare or cache.needs_the_walk(status, 100):
        return 0
    if status.work > max(status.next_trial, _FIRST_TRIAL * spare) and walk < 8 * spare:
        status.work += round_work
        status.next_trial = status.work + _TRIAL_PERIOD * round_work
        status.trial_depth = (status.depth + 1) * wide.prepare(search, level)
        return 0
    if not status.trial_steps:
        return 0
    columns = (past.steps >> MEAN_SHIFT) * status.trial_columns // status.trial_steps
    expected = spare + columns // _BUSY_COLUMNS * round_work
    if expected > min(walk - (walk >> 3), _MOST_ROUNDS * round_work, _MOST_WORK >> 2):
        return 0
    past.wide_visits += 1
    is_due_to_walk = past.wide_visits % _WALK_PERIOD == 0
    return 0 if is_due_to_walk else min(_MOST_WORK, _MOST_TIMES_THE_MEAN * expected)


@routine
def settle(search: Search, level: Level, past: History, live: int) -> bool:
    """Count a new level's solutions in columns, if that looks quicker. Tell whether it is done."""
    status = search.status[0]
    round_work = _round_work(search, status, live)
    allowed = _allowed_work(search, level, past, round_work)
    if not allowed or not wide.prepare(search, level):
        return False
    count, rounds, columns = wide.count(search.wide, status, allowed // round_work)
    status.work += rounds * round_work
    if count == NO_COUNT:
        return False
    status.found += count
    status.steps += columns * status.trial_steps // max(1, status.trial_columns)
    status.branches += past.branches >> MEAN_SHIFT
    return True


@routine
def end_trial(search: Search, level: Level) -> None:
    """Count a level again that has been walked, to learn how many columns a step takes."""
    status = search.status[0]
    status.trial_depth = 0
    round_work = _round_work(search, status, status.wide_options)
    walk = (status.work - level.work_before) // round_work
    if not _SPARE_ROUNDS // 4 < walk < _MOST_ROUNDS:
        return
    count, rounds, columns = wide.count(search.wide, status, _SPARE_ROUNDS + walk)
    status.work += rounds * round_work
    level.work_before += rounds * round_work
    status.next_trial = status.work + max(_TRIAL_PERIOD * rounds * round_work, status.work >> 2)
    if count == NO_COUNT:
        columns = max(2 * columns, walk * _BUSY_COLUMNS)
    status.trial_columns += columns - (status.trial_columns >> 2)
    status.trial_steps += steps_below(status, level) - (status.trial_steps >> 2)
