"""Growing an order of the items that keeps a sweep's layers small.

An item that leads a step decides all its remaining options. An item's *doubt* is greatest when
half of its options are decided. The sum over the items stands for the logarithm of a layer's size.
"""

import math

from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.memo.state import Ordering

_CANDIDATES = 12
_WIDEST_FRONT = 4096
_STATES_PER_BIT = 0.4  # Items are far from independent, so a layer grows by less than log(2).


@inline
def _holders(plan: Ordering, item: int) -> int:
    return int(plan.item_start[item + 1] - plan.item_start[item])


@inline
def _doubt(plan: Ordering, item: int, left: int) -> float:
    holders = _holders(plan, item)
    return float(2 * plan.doubt[item] * math.sqrt(left * (holders - left)) / holders)


@routine
def _lead(plan: Ordering, leader: int, for_good: bool) -> tuple[float, int]:
    """Return the change in doubt if an item leads now, and how many items that touches."""
    count = 0
    for place in range(plan.item_start[leader], plan.item_start[leader + 1]):
        option = plan.entry_option[plan.item_entries[place]]
        if not plan.decided[option]:
            plan.decided[option] = for_good
            for entry in range(plan.option_start[option], plan.option_start[option + 1]):
                item = plan.entry_item[entry]
                plan.touched[count] = item
                count += plan.tally[item] == 0
                plan.tally[item] += 1
    change = 0.0
    for k in range(count):
        item = plan.touched[k]
        left = plan.left[item] - plan.tally[item]
        change += _doubt(plan, item, left) - _doubt(plan, item, plan.left[item])
        plan.tally[item] = 0
        if for_good:
            plan.left[item] = left
    return change, count


@inline
def _urgency(plan: Ordering, item: int, aging: float) -> float:
    return float(plan.left[item] / _holders(plan, item) + aging * plan.opened[item])


@routine
def _shortlist(plan: Ordering, front: int, aging: float) -> int:
    """Put the items of the front that are most nearly decided in `best`; return how many."""
    count = 0
    for k in range(front):
        item, place = plan.front[k], count
        urgency = _urgency(plan, item, 0.1 * aging)
        while place > 0 and _urgency(plan, plan.best[place - 1], 0.1 * aging) > urgency:
            plan.best[place] = plan.best[place - 1]
            place -= 1
        plan.best[place] = item
        count = min(count + 1, _CANDIDATES)
    return count


@routine
def _least_doubtful(plan: Ordering, count: int, aging: float) -> int:
    leader, least = plan.best[0], math.inf
    for k in range(count):
        item = plan.best[k]
        score = _lead(plan, item, False)[0] + aging * plan.opened[item]
        if score < least - 1e-9:
            leader, least = item, score
    return int(leader)


@kernel
def grow_order(plan: Ordering, items: int, given: int, aging: float) -> tuple[int, float]:
    """Follow the first `given` of `starts`, and go on greedily. `aging` favors the oldest items.

    Return the length of the order and the logarithm of its cost, which is infinite if it is
    too wide to finish.
    """
    steps = front = start = 0
    doubt, cost = 0.0, 0.0
    while True:
        while start < items and not plan.left[plan.starts[start]]:
            start += 1
        if start == items:
            return steps, cost
        leader = plan.starts[start]
        if start >= given:
            count = _shortlist(plan, front, aging)
            for k in range(start, start if front else min(items, start + _CANDIDATES)):
                plan.best[count] = plan.starts[k]
                count += plan.left[plan.starts[k]] > 0 and plan.may_lead[plan.starts[k]]
            leader = _least_doubtful(plan, count, aging) if count else leader
        plan.order[steps] = leader
        steps += 1
        change, count = _lead(plan, leader, True)
        doubt += change
        size = _STATES_PER_BIT * doubt
        cost = max(cost, size) + math.log1p(math.exp(-abs(cost - size)))
        for k in range(count):
            item = plan.touched[k]
            if plan.may_lead[item] and not plan.opened[item]:
                plan.opened[item], plan.front[front] = steps, item
                front += 1
        before, front = front, 0
        for k in range(before):
            plan.front[front] = plan.front[k]
            front += plan.left[plan.front[k]] > 0
        if front > _WIDEST_FRONT:
            return steps, math.inf
