"""Estimates of work, and the choices of data structure that rest on them.

Nothing here can change a result: every structure walks the same tree.
"""

from tilewright._kernels.jit import inline
from tilewright._kernels.search.frames import arena_needed, node_size, padded, words_for
from tilewright._kernels.search.state import (
    ADAPTIVE,
    ALWAYS_COMPACT,
    ALWAYS_ENDGAME,
    ALWAYS_SPARSE,
    ALWAYS_THIN,
    MAX_DENSE_ITEMS,
    MAX_DENSE_OPTIONS,
    MAX_FRAMES,
    Frame,
    History,
    Level,
    Matrix,
    Status,
)
from tilewright._kernels.search.tree import MEAN_SHIFT

_MOST_BRANCHES = 1 << 30  # Keeps products of estimates from overflowing.
_OPENING_TRIALS = 32
_TRIAL_PERIOD = 128


@inline
def scan_work(items: int, words: int) -> int:
    return 50 + 3 * words + (padded(items) * (3 * words + 3) >> 2)


@inline
def frame_scan_work(frame: Frame) -> int:
    return 50 + 3 * frame.words + 6 * frame.vectors + (3 * frame.stride >> 2)


@inline
def _thin_work(status: Status, options: int, items: int) -> int:
    """Estimate one move in a thin frame, from the options that it removes."""
    rivals = max(options * status.breadth // max(1, items), options * status.rivalry >> 10)
    return 110 + items // 2 + rivals * (8 + 3 * status.breadth)


@inline
def should_be_thin(status: Status, frame: Frame) -> bool:
    if frame.bounded:
        return False
    if status.policy != ADAPTIVE:
        return status.policy == ALWAYS_THIN
    return _thin_work(status, frame.options, frame.stride) < frame_scan_work(frame)


@inline
def handover_work(matrix: Matrix, status: Status) -> int:
    live = status.options - status.removed
    entries = live * matrix.option_start[status.options] // status.options
    return 500 + entries * (24 + words_for(live)) + ((status.options + status.items) >> 5)


@inline
def should_hand_over(matrix: Matrix, status: Status, level: Level, past: History) -> bool:
    live = status.options - status.removed
    items = min(status.needy + status.bounded, status.primaries)  # The most a frame could count.
    if not 0 < live <= MAX_DENSE_OPTIONS or items > MAX_DENSE_ITEMS:
        return False
    if arena_needed(live, items) > status.arena_size:
        return False
    if status.policy in (ALWAYS_COMPACT, ALWAYS_THIN):
        return level.tried > 0
    if status.policy != ADAPTIVE:
        return status.policy != ALWAYS_SPARSE

    sparse = status.sparse_branch_work >> MEAN_SHIFT
    dense = 2 * scan_work(items, words_for(live))
    if not status.bounded:
        # A thin frame removes the same entries as the sparse sets, but never restores them.
        dense = min(dense, sparse // 3 + items)
    # A subtree is expected to be like its forerunners, or to go on for as long as it has run.
    branches = max(past.branches >> MEAN_SHIFT, status.branches - level.branches_before)
    return min(branches, _MOST_BRANCHES) * (sparse - dense) > handover_work(matrix, status)


@inline
def compaction_work(frame: Frame, live: int, items: int) -> int:
    return 200 + 4 * frame.stride + 4 * live + (15 + 3 * items) * frame.words


@inline
def may_compact(status: Status, frame: Frame, past: History, live: int) -> bool:
    """A quick test, which every node passes that should be compacted."""
    branches = min(past.branches >> MEAN_SHIFT, _MOST_BRANCHES)
    gain = 4 * frame.stride if frame.thin else frame_scan_work(frame)
    return status.policy != ADAPTIVE or branches * gain >= 4 * compaction_work(frame, live, 0)


@inline
def should_compact(
    status: Status, level: Level, frame: Frame, past: History, live: int, items: int
) -> bool:
    if status.policy == ADAPTIVE:
        now = frame_scan_work(frame)
        then = scan_work(items, words_for(live)) * now // scan_work(frame.stride, frame.words)
        price = compaction_work(frame, live, items)
        gain = now - then - 5 * frame.words  # Most branches have a row to copy first.
        if frame.thin:
            price = price + 30 * live * status.breadth >> 2
            gain = frame.stride - items
        branches = min(past.branches >> MEAN_SHIFT, _MOST_BRANCHES)
        if 3 * then > 2 * now or branches * gain < 4 * price:
            return False
    elif status.policy not in (ALWAYS_COMPACT, ALWAYS_THIN):
        return False
    end = level.node + node_size(frame) + arena_needed(live, items)
    return level.frame + 1 < MAX_FRAMES and end <= status.arena_size


@inline
def should_play_endgame(status: Status, past: History) -> bool:
    """Choose the way that has been cheaper at this size, but keep sampling the other."""
    if status.policy != ADAPTIVE:
        return status.policy == ALWAYS_ENDGAME
    past.visits += 1
    if past.visits <= _OPENING_TRIALS:
        return past.visits & 1 == 0
    # The endgame must win clearly, since its estimate leaves out the copying of rows.
    cheaper = 5 * past.endgame_work < 4 * past.branching_work
    return cheaper != (past.visits % _TRIAL_PERIOD == 0)
