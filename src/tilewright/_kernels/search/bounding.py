"""Branch and bound, with a Lagrangian bound.

Give each item a price, and take it off the cost of each option that holds the item without a
color. Whatever the prices, a solution costs at least the options that are then negative, plus each
price times the number of covers that makes it least. Subgradient steps raise that bound toward
that of the linear program.
"""

import math

from tilewright._kernels.bits import lowest_bit
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.layout import Ints
from tilewright._kernels.search import sparse as nodes
from tilewright._kernels.search.state import (
    ANY_OPTION,
    EXHAUSTED,
    FAILED,
    FOUND,
    RUNNING,
    Pricing,
    Probe,
)

_ROUNDING = 1e-11  # of the terms' sizes: far more than floating point can lose
_STEPS, _STEPS_WITHOUT_CUTOFF = 12, 2
_MOMENTUM = 0.6


@inline
def _copy(source: Ints, start: int, target: Ints, place: int, count: int) -> None:
    for k in range(count):
        target[place + k] = source[start + k]


@routine
def _list_live(probe: Probe, pricing: Pricing) -> int:
    count = 0
    for word in range((probe.status[0].options >> 6) + 1):
        rest = probe.sparse.alive[word]
        while rest:
            pricing.live[count] = 64 * word + lowest_bit(rest)
            rest &= rest - 1
            count += 1
    return count


@routine
def _evaluate(probe: Probe, pricing: Pricing, live: int) -> tuple[float, float]:
    """Work out the reduced costs and a direction. Return the bound, and the direction's square."""
    matrix, sets, status, price = probe.matrix, probe.sparse, probe.status[0], pricing.price
    bound = size = square = 0.0
    for k in range(live):
        option = pricing.live[k]
        entries = range(matrix.option_start[option], matrix.option_start[option + 1])
        reduced = pricing.cost[option]
        for entry in entries:
            reduced -= price[pricing.entry_item[entry]]
        pricing.reduced[option] = reduced
        status.work += 10 + 3 * len(entries)
        if reduced < 0:
            bound += reduced
            size += pricing.cost[option] - reduced
            for entry in entries:
                pricing.covers[pricing.entry_item[entry]] += 1
    for item in range(status.items):
        least, most = max(0, sets.need[item]), max(0, min(sets.room[item], sets.size[item]))
        covers, pricing.covers[item] = pricing.covers[item], 0
        goal = (
            least if price[item] > 0 else most if price[item] < 0 else min(max(covers, least), most)
        )
        bound += price[item] * goal
        size += abs(price[item]) * sets.size[item]
        pricing.direction[item] = goal - covers + _MOMENTUM * pricing.direction[item] * (most > 0)
        square += pricing.direction[item] ** 2
    status.work += 8 * status.items
    return bound - _ROUNDING * size, square


@routine
def _raise_bound(probe: Probe, pricing: Pricing, live: int, room: float, steps: int) -> float:
    """Improve the prices until the bound passes `room`, or for so many steps. Return the bound."""
    sets, items, price = probe.sparse, probe.status[0].items, pricing.price
    best, stride, stalled = -math.inf, 1.0, 0
    for item in range(items):
        pricing.direction[item] = 0.0
    for _ in range(steps):
        bound, square = _evaluate(probe, pricing, live)
        if bound > room or (square == 0 and bound >= best):
            return bound
        stalled = 0 if bound > best else stalled + 1
        if bound > best:
            best = bound
            _copy(price, 0, pricing.best, 0, items)
        if stalled > 1 + steps // 16:
            stride, stalled = stride / 2, 0
        aim = min(room + 1, best + 1 + 0.2 * abs(best))
        step = stride * (aim - bound) / max(square, 1.0)
        for item in range(items):
            moved = price[item] + step * pricing.direction[item]
            price[item] = moved if sets.need[item] > 0 else min(moved, 0.0)
    _copy(pricing.best, 0, price, 0, items)
    return _evaluate(probe, pricing, live)[0]


@routine
def _room(probe: Probe, pricing: Pricing, cutoff: float) -> float:
    spent = 0.0
    for k in range(probe.status[0].taken):
        spent += pricing.cost[probe.chosen[k]]
    return cutoff - spent * (1 - _ROUNDING)


@routine
def _prune(probe: Probe, pricing: Pricing, cutoff: float) -> bool:
    """Remove the options that would pass the cutoff. Return False if the whole node does."""
    room, live = _room(probe, pricing, cutoff), _list_live(probe, pricing)
    steps = _STEPS if cutoff < math.inf else _STEPS_WITHOUT_CUTOFF
    bound = _raise_bound(probe, pricing, live, room, steps) if room >= 0 else 0.0
    if bound > room:
        return False
    for k in range(live):
        if bound + pricing.reduced[pricing.live[k]] * (1 - _ROUNDING) > room:
            nodes.remove(probe.matrix, probe.sparse, probe.status[0], pricing.live[k])
    return True


@routine
def _branch(probe: Probe, pricing: Pricing, item: int) -> None:
    """Take the item's best option. Where no item is needy, first go without an option."""
    matrix, sets, status = probe.matrix, probe.sparse, probe.status[0]
    status.depth += 1
    level = probe.levels[status.depth]
    level.item, level.chosen, level.removed, level.cursor = item, status.taken, status.removed, 0
    if item == ANY_OPTION:
        level.node = nodes.next_option(matrix, sets, status, level)
        nodes.remove(matrix, sets, status, level.node)
        return
    if status.depth < pricing.saved_levels[0]:
        _copy(pricing.price, 0, pricing.saved, status.depth * status.items, status.items)
    best = -1
    for place in range(matrix.item_start[item], matrix.item_start[item] + sets.size[item]):
        option = matrix.entry_option[sets.members[place]]
        if best < 0 or pricing.reduced[option] < pricing.reduced[best]:
            best = option
    level.node = best
    nodes.take(matrix, sets, status, probe.chosen, best)


@routine
def _backtrack(probe: Probe, pricing: Pricing) -> None:
    matrix, sets, status = probe.matrix, probe.sparse, probe.status[0]
    level = probe.levels[status.depth]
    nodes.undo(matrix, sets, status, probe.chosen, level.chosen, level.removed)
    if level.item == ANY_OPTION:
        nodes.take(matrix, sets, status, probe.chosen, level.node)
    else:
        nodes.remove(matrix, sets, status, level.node)
        if status.depth < pricing.saved_levels[0]:
            _copy(pricing.saved, status.depth * status.items, pricing.price, 0, status.items)
    status.depth -= 1


@kernel
def bound_root(probe: Probe, pricing: Pricing, cutoff: float, steps: int) -> float:
    """Go to the clues and improve the prices there. Return a lower bound on every solution."""
    status = probe.status[0]
    status.found = False
    nodes.start_at_clues(probe.matrix, probe.sparse, status, probe.chosen, probe.excluded)
    if status.failed:
        return math.inf
    spent = -_room(probe, pricing, 0.0)
    return spent + _raise_bound(probe, pricing, _list_live(probe, pricing), cutoff - spent, steps)


@kernel
def bound_slice(probe: Probe, pricing: Pricing, cutoff: float, work: int) -> int:
    """Search on for a solution that may be within the cutoff, for about so much work."""
    matrix, sets, status, chosen = probe.matrix, probe.sparse, probe.status[0], probe.chosen
    deadline = status.work + work
    while status.work < deadline:
        status.work += 100
        item, _ = nodes.settle(matrix, sets, status, chosen)
        if status.found:  # The caller has had this one.
            item, status.found = FAILED, False
        if item >= 0:
            is_open = _prune(probe, pricing, cutoff)
            item = nodes.settle(matrix, sets, status, chosen)[0] if is_open else FAILED
        if item == FAILED or _room(probe, pricing, cutoff) < 0:
            if status.depth < 0:
                return EXHAUSTED
            _backtrack(probe, pricing)
        elif status.removed == status.options:
            status.found = True
            return FOUND
        else:
            _branch(probe, pricing, item)
    return RUNNING
