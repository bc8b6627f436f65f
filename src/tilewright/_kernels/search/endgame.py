"""Counting the solutions of a tiny remainder without a single unpredictable jump.

Near the leaves, a search spends its time on choosing items and on mispredicted jumps. The
endgame sorts the items once, and then advances a whole generation of partial solutions
in one straight loop. It visits more nodes, each at a small fraction of the cost. Which way
wins depends on the problem, so both are measured as the search runs.
"""

from tilewright._kernels.bits import bit, extract_bits, lowest_bit, popcount
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.layout import Ints
from tilewright._kernels.search.frames import row_of
from tilewright._kernels.search.state import (
    ENDGAME_COLUMN,
    ENDGAME_SOLUTIONS,
    ENDGAME_WIDTH,
    NO_COUNT,
    Dense,
    Endgame,
    Level,
    Status,
)

_STEP_WORK = 6
_SIZES = 16
# A state's open word has a bit for each leading item, and above those the number of open items.
_LEADERS = 55
_OPEN, _CANDIDATES, _CHOSEN = range(ENDGAME_COLUMN, 4 * ENDGAME_COLUMN, ENDGAME_COLUMN)


@inline
def _renumber(dense: Dense, game: Endgame, level: Level, options: int, items: int) -> None:
    """Squeeze a node's options into single words. The items keep their order."""
    arena, frame, node = dense.arena, dense.frames[level.frame], level.node
    live = node + frame.stride
    masks, rows = dense.keys, dense.sources
    kept = 0
    for item in range(frame.stride):
        masks[kept] = frame.masks + item
        kept += arena[node + item] > 0
    kept = 0
    for word in range(frame.words):
        rest = arena[live + word]
        while rest:
            option = 64 * word + lowest_bit(rest)
            rows[kept] = row_of(dense, level.frame, option)
            game.names[kept] = arena[frame.names + option]
            rest &= rest - 1
            kept += 1

    for item in range(items):
        game.holders[item] = 0
    for option in range(options):
        game.compatible[option] = game.covers[option] = 0
    shift = 0
    for word in range(frame.words):
        selection = arena[live + word]
        if selection:
            offset = word * frame.stride
            for item in range(items):
                game.holders[item] |= extract_bits(arena[masks[item] + offset], selection) << shift
            for option in range(options):
                row = extract_bits(arena[rows[option] + word], selection)
                game.compatible[option] |= row << shift
            shift += popcount(selection)


@inline
def _sort_items(game: Endgame, items: int) -> None:
    """Put those with the fewest options first, by a counting sort."""
    ends = game.steps
    for size in range(_SIZES):
        ends[size] = 0
    for item in range(items):
        ends[min(popcount(game.holders[item]), _SIZES - 1)] += 1
    for size in range(1, _SIZES):
        ends[size] += ends[size - 1]
    for item in range(items - 1, -1, -1):
        size = min(popcount(game.holders[item]), _SIZES - 1)
        ends[size] -= 1
        game.order[ends[size]] = item


@inline
def _choose_leaders(game: Endgame, items: int) -> int:
    """Order enough items that each option holds one. Return the first open word, or 0."""
    _sort_items(game, items)
    leaders, reached = 0, 0
    for k in range(items):
        holders = rest = game.holders[game.order[k]]
        leads = ((holders & ~reached != 0) | (items < _LEADERS)) & (leaders < _LEADERS)
        amount = (1 << _LEADERS) + (leads << leaders)
        while rest:
            game.covers[lowest_bit(rest)] += amount
            rest &= rest - 1
        game.steps[leaders] = holders
        leaders += leads
        reached |= holders
    for step in range(leaders, 65):
        game.steps[step] = 0
    return (items << _LEADERS) + bit(leaders) - 1 if leaders < _LEADERS else 0


@inline
def _put(
    states: Ints, top: int, live: int, open_items: int, candidates: int, chosen: int, listing: bool
) -> int:
    states[top], states[_OPEN + top], states[_CANDIDATES + top] = live, open_items, candidates
    if listing:
        states[_CHOSEN + top] = chosen
    return top + (candidates != 0)


@inline
def _generations(game: Endgame, status: Status, first: int, listing: bool) -> int:
    """For a listing, also note the first solutions."""
    states = game.states
    states[0], states[_OPEN], states[_CANDIDATES], states[_CHOSEN] = -1, first, game.steps[0], 0
    start, end, other = 0, 1, ENDGAME_WIDTH
    solutions = 0
    while end > start:
        if 2 * (end - start) > ENDGAME_WIDTH or (listing and solutions > ENDGAME_SOLUTIONS):
            return NO_COUNT
        status.work += 25 + (end - start) * _STEP_WORK
        status.steps += end - start + 1 >> 1
        top = other
        for state in range(start, end):
            live, open_items = states[state], states[_OPEN + state]
            candidates = states[_CANDIDATES + state]
            chosen = states[_CHOSEN + state] if listing else 0
            option = lowest_bit(candidates)
            # Both successors are always written, and kept only if they have an option to try.
            candidates &= candidates - 1
            top = _put(states, top, live, open_items, candidates, chosen, listing)
            live &= game.compatible[option]
            open_items -= game.covers[option]
            candidates = live & game.steps[lowest_bit(open_items)]
            chosen |= bit(option)
            top = _put(states, top, live, open_items, candidates, chosen, listing)
            if listing:
                game.solutions[min(solutions, ENDGAME_SOLUTIONS)] = chosen
            solutions += open_items == 0
        start, end, other = other, top, start
    return solutions


@routine
def play(
    dense: Dense, game: Endgame, status: Status, level: Level, options: int, items: int
) -> int:
    """Count the solutions below a node of at most 64 options, or return NO_COUNT if too wide.

    Every primary item of the problem must be one that is covered exactly once.
    """
    frame = dense.frames[level.frame]
    _renumber(dense, game, level, options, items)
    status.work += 100 + frame.stride + 40 * items + (options + items) * (6 + 3 * frame.words)
    first = _choose_leaders(game, items)
    if not first:
        return NO_COUNT
    if status.listing:
        return _generations(game, status, first, True)
    return _generations(game, status, first, False)
