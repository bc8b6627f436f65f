"""Sweeping independent parts for their cheapest covers, and walking back along the steps."""

from typing import Annotated

from tilewright._kernels.bits import MIXER
from tilewright._kernels.cheapest.state import (
    KEY_BITS,
    LOW_BITS,
    OLDEST,
    START,
    STEP,
    Front,
    State,
)
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.layout import (
    Int32s,
    Int64s,
    Records,
)

_LOW_MASK = (1 << LOW_BITS) - 1
_DEAD = -1


@routine
def _next_option(front: Front) -> int:
    status = front.status[0]
    part = front.parts[status.part]
    best, least = -1, 0
    for k in range(status.opened):
        item = front.opened[k]
        rank = front.items[item].left
        if status.order == OLDEST:
            # An item that reaches all over the part is left to close by itself.
            holders = front.item_start[item + 1] - front.item_start[item]
            rank = k + KEY_BITS * holders * (holders * holders > 16 * part.options)
        if best < 0 or rank <= least:
            best, least = item, rank
    if best < 0:
        return part.first
    leader = front.items[best]
    while True:
        option = front.entry_option[front.item_entries[front.item_start[best] + leader.cursor]]
        if not front.decided[option]:
            return int(option)
        leader.cursor += 1


@routine
def _open_items(front: Front, option: int) -> bool:
    """Count an option as decided, and give its items fields. Return False if the key is full."""
    status = front.status[0]
    front.decided[option] = True
    for entry in range(front.option_start[option], front.option_start[option + 1]):
        number = front.entry_item[entry]
        item = front.items[number]
        if item.left == front.item_start[number + 1] - front.item_start[number]:
            mask, item.shift = (1 << item.bits) - 1, 0
            while (status.used_bits >> item.shift) & mask:
                item.shift += 1
            if item.shift + item.bits > KEY_BITS:
                return False
            status.used_bits |= mask << item.shift
            front.opened[status.opened] = number
            status.opened += 1
        item.left -= 1
    return True


@routine
def _close_items(front: Front) -> None:
    status, kept = front.status[0], 0
    for k in range(status.opened):
        item = front.items[front.opened[k]]
        if item.left:
            front.opened[kept] = front.opened[k]
            kept += 1
        else:
            status.used_bits ^= ((1 << item.bits) - 1) << item.shift
    status.opened = kept


@inline
def _key_after(front: Front, key: int, option: int, taken: int) -> int:
    for entry in range(front.option_start[option], front.option_start[option + 1]):
        item, color = front.items[front.entry_item[entry]], front.entry_color[entry]
        old = new = (key >> item.shift) & ((1 << item.bits) - 1)
        if not item.colors:
            new += taken
            if new > item.upper or new + item.left < item.lower:
                return _DEAD
            if new >= item.lower:  # Room that the rest cannot fill makes no difference.
                new = max(new, item.upper - item.left)
        elif taken:
            if old and old != color:
                return _DEAD
            new = color if color else item.colors + 1
        key ^= (old ^ (new if item.left else 0)) << item.shift
    return key


@inline
def _add_step(front: Front, back: int, other: int, high: int, low: int) -> int:
    status = front.status[0]
    step = front.steps[status.steps]
    step.back, step.other, step.high, step.low = back, other, high, low
    status.steps += 1
    return int(status.steps - 1)


@inline
def _meet(front: Front, state: State, high: int, low: int, step: int) -> None:
    """Join another way to a state."""
    if high < state.high or (high == state.high and low < state.low):
        high, state.high = state.high, high
        low, state.low = state.low, low
        step, state.step = state.step, step
    if front.status[0].forks:
        low -= state.low
        high += (low >> LOW_BITS) - state.high
        state.step = _add_step(front, state.step, step, high, low & _LOW_MASK)


@routine
def _decide(front: Front, option: int) -> None:
    """Make the next layer: each state with the option, and without it."""
    status = front.status[0]
    layer, count = status.layer_size - status.layer, 0
    for place in range(status.layer, status.layer + status.states):
        source = front.states[place]
        for taken in range(2):
            key = _key_after(front, source.key, option, taken)
            if key == _DEAD:
                continue
            high, low, step = source.high, source.low, source.step
            if taken:
                key += front.tally[option]
                low += front.cost[option]
                high, low = high + (low >> LOW_BITS), low & _LOW_MASK
                step = _add_step(front, step, option, -1, 0)
            slot = (key * MIXER >> 44) & (2 * status.layer_size - 1)
            while front.table[slot] >= 0 and front.states[front.table[slot]].key != key:
                slot = (slot + 1) & (2 * status.layer_size - 1)
            if front.table[slot] >= 0:
                _meet(front, front.states[front.table[slot]], high, low, step)
                continue
            front.table[slot] = layer + count
            state = front.states[layer + count]
            state.key, state.high, state.low, state.step, state.slot = key, high, low, step, slot
            count += 1
    for place in range(layer, layer + count):
        front.table[front.states[place].slot] = -1
    status.layer, status.states = layer, count


@routine
def _finish_part(front: Front) -> None:
    status = front.status[0]
    front.parts[status.part].swept = True
    for place in range(status.layer, status.layer + status.states):
        state = front.states[place]
        if status.tally_mask:
            state.slot = status.part
            front.ends[status.ends] = state
            status.ends += 1
        else:
            status.last_step = state.step


@kernel
def sweep_slice(front: Front, work: int) -> bool:
    """Sweep on for about so much work, passing over the parts too wide.

    Return whether it is done, or has enough steps for a batch and is between parts.
    """
    status = front.status[0]
    while work > 0 and status.part < status.parts and not status.impossible:
        part = front.parts[status.part]
        if part.swept:
            status.part += 1
            continue
        if not status.left:
            if status.steps > status.batch_steps:
                break
            status.left, status.steps_before, status.states = part.options, status.steps, 1
            status.opened, status.used_bits, status.layer = 0, status.tally_mask, 0
            first = front.states[0]
            first.key, first.high, first.low, first.step = 0, 0, 0, status.last_step
        option = _next_option(front)
        work -= 200 + 100 * status.states
        if (
            status.states > part.most_states
            or status.steps + 3 * status.states > status.most_steps
            or not _open_items(front, option)
        ):
            status.left, status.steps = 0, status.steps_before
            status.part += 1
            continue
        _decide(front, option)
        _close_items(front)
        status.left -= 1
        status.impossible = not status.states
        if not status.left:
            _finish_part(front)
    return work > 0


@kernel
def walk_back(
    steps: Annotated[Records, STEP],
    last: Int64s,
    ways: int,
    options: Int32s,
    passed: Int32s,
    before: Int32s,
) -> tuple[int, int]:
    """List the options and the forks on the cheapest ways to some steps. Return how many of each.

    A fork's mark is the number of options listed before it.
    """
    option_count = fork_count = 0
    for k in range(ways):
        step = last[k]
        while step != START:
            if steps[step].high < 0:
                options[option_count] = steps[step].other
                option_count += 1
            else:
                passed[fork_count], before[fork_count] = step, option_count
                fork_count += 1
            step = steps[step].back
    return option_count, fork_count
