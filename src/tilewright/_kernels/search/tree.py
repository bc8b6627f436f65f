"""The stack of levels, which the sparse and the dense search share."""

from tilewright._kernels.bits import bit_length
from tilewright._kernels.jit import inline
from tilewright._kernels.layout import Ints, Records
from tilewright._kernels.search.state import NO_KEY, History, Level, Status

# Running means are kept times 2**MEAN_SHIFT, and remember about that many samples.
MEAN_SHIFT = 5


@inline
def size_class(live: int) -> int:
    """Group numbers of live options, four classes to a doubling."""
    doublings = bit_length(live | 4) - 3
    return 4 * doublings + (live >> doublings)


@inline
def updated_mean(mean: int, sample: int) -> int:
    if mean == 0:
        return sample << MEAN_SHIFT
    return mean + sample - (mean >> MEAN_SHIFT)


@inline
def push_level(
    status: Status, levels: Records, item: int, degree: int, chosen: int, excluded: int, live: int
) -> Level:
    status.depth += 1
    level: Level = levels[status.depth]
    level.item = item
    level.degree = degree
    level.tried = 0
    level.stop = degree
    level.cursor = 0
    level.chosen = chosen
    level.excluded = excluded
    level.size_class = size_class(live)
    level.after_endgame = False
    level.key, level.keys_end = NO_KEY, 0
    level.found_before = status.found_earlier + status.found
    status.partial_depth = min(status.partial_depth, status.depth - 1)
    level.work_before = status.work
    level.branches_before = status.branches
    level.steps_before, level.step_work = status.steps, 0
    return level


@inline
def steps_below(status: Status, level: Level) -> int:
    """Hits of the cache multiply steps, so only a bound keeps products from overflowing."""
    return min(status.steps - level.steps_before & (1 << 62) - 1, 1 << 32)


@inline
def note_walk(status: Status, level: Level, past: History) -> None:
    past.steps = updated_mean(past.steps, steps_below(status, level))
    past.walk_work = updated_mean(past.walk_work, status.work - level.work_before)


@inline
def pop_level(status: Status, level: Level, history: Records) -> None:
    """Leave a finished level, and learn from it what subtrees of its size cost."""
    past = history[level.size_class]
    past.branches = updated_mean(past.branches, status.branches - level.branches_before)
    work = status.work - level.work_before
    if level.after_endgame:
        past.endgame_work = updated_mean(past.endgame_work, work)
    else:
        past.branching_work = updated_mean(past.branching_work, work)
    status.depth -= 1


@inline
def begin_branch(status: Status, level: Level, chosen: Ints, excluded: Ints) -> int:
    """Note the previous branch's option as excluded; return the length of `excluded`."""
    length = level.excluded + level.tried
    if level.tried > 0:
        excluded[length - 1] = chosen[level.chosen]
    level.tried += 1
    status.branches += 1
    return length
