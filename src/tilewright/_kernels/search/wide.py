"""Counting the solutions below a node, 512 nodes at a time.

Each option has two vectors: whether it is live, and whether it is chosen. A node is one *column*
of their bits, so a pass over the items makes the forced moves of all the nodes at once. A chosen
option stays live. Where a node has no more forced moves, it chooses an option, and a copy of it
without that option moves to an idle column, or else waits on a stack.

Every primary item must be one that is covered exactly once, and there must be no colors.
"""

from typing import Any

from tilewright._kernels.bits import lowest_bit
from tilewright._kernels.jit import inline, routine
from tilewright._kernels.lanes import (
    lane_numbers,
    load,
    popcounts,
    rotated,
    rotated_back,
    splat,
    store,
    total,
    where_positive,
    zero_lanes,
)
from tilewright._kernels.layout import LANES
from tilewright._kernels.search.state import (
    NO_COUNT,
    WIDE_DEPTH,
    WIDE_ENTRIES,
    WIDE_SIZES,
    Level,
    Search,
    Status,
    Wide,
)

_Lanes = Any
_PAIR, _CHOSEN = 2 * LANES, LANES  # in `Wide.nodes`
_GRADES = 3  # A node branches on an item of two live options, or of three, or of more.
_MOST_WAITING, _LEAST_BUSY = 128, 384  # columns
_MULTIPLIER = 0x5851F42D4C957F2D


@inline
def _has_any(columns: _Lanes) -> bool:
    return bool(zero_lanes(columns) != (1 << LANES) - 1)


@inline
def _kind(item: int, size: int, primaries: int) -> int:
    return min(size, WIDE_SIZES - 1) + WIDE_SIZES * (item < primaries)


@inline
def _gather(search: Search, level: Level) -> tuple[int, int]:
    """Name a node's live options and their items. Return how many of each, or no options."""
    matrix, wide, arena = search.matrix, search.wide, search.dense.arena
    frame = search.dense.frames[level.frame]
    options = entries = items = 0
    for word in range(frame.words):
        rest = arena[level.node + frame.stride + word]
        while rest:
            option = wide.names[options] = arena[frame.names + 64 * word + lowest_bit(rest)]
            entries += matrix.option_start[option + 1] - matrix.option_start[option]
            rest &= rest - 1
            options += 1
    if entries > WIDE_ENTRIES:
        return 0, 0
    for k in range(options):
        for entry in range(
            matrix.option_start[wide.names[k]], matrix.option_start[wide.names[k] + 1]
        ):
            item = wide.met[items] = matrix.entry_item[entry]
            items += wide.tally[item] == 0
            wide.tally[item] += 1
    return options, items


@inline
def _list_holders(search: Search, options: int, items: int) -> None:
    """List the items' options: secondary items before primary ones, and small before large."""
    matrix, wide, primaries = search.matrix, search.wide, search.status[0].primaries
    tally, firsts = wide.tally, wide.firsts
    for kind in range(2 * WIDE_SIZES):
        firsts[kind] = 0
    for k in range(items):
        firsts[_kind(wide.met[k], tally[wide.met[k]], primaries)] += 1
    for kind in range(1, 2 * WIDE_SIZES):
        firsts[kind] += firsts[kind - 1]
    for k in range(items - 1, -1, -1):
        kind = _kind(wide.met[k], tally[wide.met[k]], primaries)
        firsts[kind] -= 1
        wide.order[firsts[kind]] = wide.met[k]
    wide.starts[0] = 0
    for k in range(items):
        item = wide.order[k]
        wide.starts[k + 1], tally[item] = wide.starts[k] + tally[item], wide.starts[k]
    for k in range(options):
        for entry in range(
            matrix.option_start[wide.names[k]], matrix.option_start[wide.names[k] + 1]
        ):
            wide.holders[tally[matrix.entry_item[entry]]] = k * _PAIR
            tally[matrix.entry_item[entry]] += 1
    for k in range(items):
        tally[wide.met[k]] = 0


@routine
def prepare(search: Search, level: Level) -> bool:
    """Set up a count of a new level, which need not follow at once. Tell whether it fits."""
    status = search.status[0]
    options, items = status.wide_options, status.wide_items = _gather(search, level)
    _list_holders(search, options, items)
    return options > 0


@inline
def _make_moves(
    wide: Wide, first: int, end: int, are_primary: bool, is_last: bool
) -> tuple[_Lanes, _Lanes, _Lanes]:
    """Choose the only option of each item, and remove the rivals of a chosen one.

    A round's last pass also grades the items. It returns the columns that have failed, those that
    have moved, and those that were not solved.
    """
    nodes, holders = wide.nodes, wide.holders
    failed = moved = unsolved = splat(0)
    for item in range(first, end):
        # Each of these has the columns with at least so many live options.
        one = two = three = four = covered = splat(0)
        entry, stop = wide.starts[item], wide.starts[item + 1]
        while entry < stop:
            live, chosen = load(nodes, holders[entry]), load(nodes, holders[entry] + _CHOSEN)
            one, two, three, four = (
                one | live,
                two | one & live,
                three | two & live,
                four | three & live,
            )
            failed, covered = failed | covered & chosen, covered | chosen
            entry += 1
        forced = ~(two | covered)
        if are_primary and is_last:
            failed, moved, unsolved = failed | ~one, moved | forced, unsolved | ~covered
            choice, grades = two & ~covered, (item - first) * _GRADES * LANES
            store(wide.grades, grades, choice & ~three)
            store(wide.grades, grades + LANES, choice & ~four)
            store(wide.grades, grades + 2 * LANES, choice)
        entry = wide.starts[item]
        while entry < stop:
            option = holders[entry]
            live, chosen = load(nodes, option), load(nodes, option + _CHOSEN)
            store(nodes, option, live & (chosen | ~covered))
            if are_primary:
                store(nodes, option + _CHOSEN, chosen | live & forced)
            entry += 1
    return failed, moved, unsolved


@inline
def _pick(wide: Wide, first: int, end: int, columns: _Lanes) -> _Lanes:
    """Pick an option for each of some columns to branch on. Return those that got none."""
    for grade in range(_GRADES):
        for item in range(first, end if _has_any(columns) else first):
            wanting = columns & load(wide.grades, ((item - first) * _GRADES + grade) * LANES)
            entry, stop = wide.starts[item], wide.starts[item + 1]
            if not _has_any(wanting):
                continue
            while entry < stop:
                option = wide.holders[entry]
                picked = wanting & load(wide.nodes, option)
                store(wide.picks, option >> 1, load(wide.picks, option >> 1) | picked)
                wanting, columns = wanting & ~picked, columns & ~picked
                entry += 1
    return columns


@inline
def _hop(moving: _Lanes, idle: _Lanes, bits: int) -> tuple[_Lanes, _Lanes, _Lanes]:
    moving = rotated(moving, splat(bits & 63))
    return moving & idle, moving & ~idle, idle & ~moving


@inline
def _route(moving: _Lanes, idle: _Lanes, noise: int) -> tuple[Any, _Lanes, _Lanes]:
    """Rotate some columns four times, each stopping at the first idle one that it meets.

    Return where they stop after each rotation, those that never do, and the columns still idle.
    """
    first, moving, idle = _hop(moving, idle, noise >> 58)
    second, moving, idle = _hop(moving, idle, noise >> 52)
    third, moving, idle = _hop(moving, idle, noise >> 46)
    fourth, moving, idle = _hop(moving, idle, noise >> 40)
    for shift in range(40, 64, 6):
        moving = rotated_back(moving, splat(noise >> shift & 63))
    return (first, second, third, fourth), moving, idle


@inline
def _with_copies(live: _Lanes, copies: _Lanes, stops: Any, noise: int) -> _Lanes:
    for hop in range(4):
        copies = rotated(copies, splat(noise >> 58 - 6 * hop & 63))
        live = live & ~stops[hop] | copies & stops[hop]
    return live


@routine
def count(wide: Wide, status: Status, most_rounds: int) -> tuple[int, int, int]:
    """Return the solutions or NO_COUNT, the rounds, and the sum of their busy columns."""
    options, items = status.wide_options, status.wide_items
    # A secondary item with one option can be left out.
    secondary, primary = wide.firsts[2], wide.firsts[WIDE_SIZES]
    nodes, picks, stack, size = wide.nodes, wide.picks, wide.stack, (options + 1) * LANES
    busy = where_positive(lane_numbers(), splat(0), splat(1))
    for option in range(0, options * LANES, LANES):
        store(nodes, 2 * option, busy)
        store(nodes, 2 * option + _CHOSEN, splat(0))
        store(picks, option, splat(0))

    # A batch on the stack is a vector of live columns for each option, and then its own columns.
    top = solutions = rounds = columns = noise = 0
    while _has_any(busy) or top:
        if rounds >= most_rounds or top == WIDE_DEPTH * size:
            return NO_COUNT, rounds, columns
        rounds, columns = rounds + 1, columns + total(popcounts(busy))
        _make_moves(wide, secondary, primary, False, False)
        _make_moves(wide, primary, items, True, False)
        clashing = _make_moves(wide, secondary, primary, False, True)[0]
        failed, moved, unsolved = _make_moves(wide, primary, items, True, True)
        busy = busy & ~(clashing | failed)
        solutions += total(popcounts(busy & ~unsolved))
        busy = busy & unsolved

        branching = busy & ~moved & ~_pick(wide, primary, items, busy & ~moved)
        noise = noise * _MULTIPLIER + _MULTIPLIER
        stops, left_over, idle = _route(branching, ~busy, noise)
        must_stack = total(popcounts(left_over)) > _MOST_WAITING
        if not must_stack:
            branching = branching & ~left_over  # They try again in the next round.
        for option in range(0, options * LANES, LANES):
            live, picked = load(nodes, 2 * option), load(picks, option) & branching
            store(picks, option, splat(0))
            if must_stack:
                store(stack, top + option, live & ~picked)
            store(nodes, 2 * option, _with_copies(live, live & ~picked, stops, noise))
            # A copy works out again what is chosen: each such option is some item's only one.
            store(nodes, 2 * option + _CHOSEN, load(nodes, 2 * option + _CHOSEN) & busy | picked)
        if must_stack:
            top += size
            store(stack, top - LANES, left_over)
        busy = ~idle

        while top and total(popcounts(busy)) < _LEAST_BUSY:
            noise = noise * _MULTIPLIER + _MULTIPLIER
            stops, left_over, idle = _route(load(stack, top - LANES), ~busy, noise)
            for option in range(0, options * LANES, LANES):
                live, copies = load(nodes, 2 * option), load(stack, top - size + option)
                store(nodes, 2 * option, _with_copies(live, copies, stops, noise))
                store(nodes, 2 * option + _CHOSEN, load(nodes, 2 * option + _CHOSEN) & busy)
            store(stack, top - LANES, left_over)
            busy, top = ~idle, top if _has_any(left_over) else top - size
    return solutions, rounds, columns
