"""Counting the solutions of a tiny remainder without a single unpredictable jump.

Near the leaves, a search spends its time on choosing items and on mispredicted jumps. The
endgame takes the items in a fixed order and advances a whole generation of partial solutions
in one straight loop. It visits more nodes, each at a small fraction of the cost. Which way
wins depends on the problem, so both are measured as the search runs.
"""

from tilewright._kernels.bits import bit, extract_bits, lowest_bit, popcount
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.search.frames import row_of
from tilewright._kernels.search.state import (
    ENDGAME_STATE,
    ENDGAME_WIDTH,
    Dense,
    Endgame,
    Status,
)

TOO_WIDE = -1

_STEP_WORK = 6


@inline
def _set_up(
    dense: Dense, game: Endgame, index: int, node: int, options: int, items: int, first: int
) -> None:
    """Renumber a node's options and needy items into single words."""
    arena, frame = dense.arena, dense.frames[index]
    live = node + frame.stride
    masks, rows = dense.keys, dense.sources
    masks[0] = frame.masks + first
    kept = 1
    for item in range(frame.stride):
        masks[kept] = frame.masks + item
        kept += (arena[node + item] > 0) & (item != first)
    kept = 0
    for word in range(frame.words):
        rest = arena[live + word]
        while rest:
            rows[kept] = row_of(dense, index, 64 * word + lowest_bit(rest))
            rest &= rest - 1
            kept += 1

    for item in range(items):
        game.holders[item] = 0
    for option in range(options):
        game.compatible[option] = 0
        game.uncovered[option] = -1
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
    for item in range(items):
        rest = game.holders[item]
        while rest:
            game.uncovered[lowest_bit(rest)] ^= bit(item)
            rest &= rest - 1


@routine
def play(
    dense: Dense,
    game: Endgame,
    index: int,
    status: Status,
    node: int,
    options: int,
    items: int,
    first: int,
) -> int:
    """Count the solutions below a node of at most 64 options and items, or return TOO_WIDE.

    Every primary item of the problem must be one that is covered exactly once.
    """
    frame = dense.frames[index]
    _set_up(dense, game, index, node, options, items, first)
    status.work += 100 + frame.stride + 20 * items + (options + items) * (6 + 3 * frame.words)
    states = game.states
    states[0], states[1], states[2] = -1, (bit(items - 1) << 1) - 1, game.holders[0]
    start, end, other = 0, ENDGAME_STATE, ENDGAME_STATE * ENDGAME_WIDTH
    solutions = 0
    while end > start:
        if 2 * (end - start) > ENDGAME_STATE * ENDGAME_WIDTH:
            return TOO_WIDE
        status.work += 25 + (end - start) * _STEP_WORK // ENDGAME_STATE
        top, state = other, start
        while state < end:
            live, open_items, candidates = states[state], states[state + 1], states[state + 2]
            state += ENDGAME_STATE
            option = lowest_bit(candidates)
            # Both successors are always written, and kept only if they have an option to try.
            candidates &= candidates - 1
            states[top], states[top + 1], states[top + 2] = live, open_items, candidates
            top += ENDGAME_STATE * (candidates != 0)
            live &= game.compatible[option]
            open_items &= game.uncovered[option]
            candidates = live & game.holders[lowest_bit(open_items)]
            states[top], states[top + 1], states[top + 2] = live, open_items, candidates
            top += ENDGAME_STATE * (candidates != 0)
            solutions += open_items == 0
        start, end, other = other, top, start
    return solutions
