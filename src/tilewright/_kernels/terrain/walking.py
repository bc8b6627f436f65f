"""Closing gaps by local search: a gap walks until it meets another, or leaves the map.

A step recolors one point of a gap, which mostly moves the gap to a neighbor. It is chosen to leave
the least cost in gaps. Where no step lowers that, the gap is fined, and so is driven elsewhere.
A walk that has closed nothing for too long is taken back.
"""

from tilewright._kernels.bits import MIXER, lowest_bit, shift_down
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.layout import Int16s
from tilewright._kernels.search.probe import random_bits
from tilewright._kernels.terrain.state import CHANGED, MOVING, SAME, UNLAID, Walk

# The cost of a gap, and its fines: for being in that cell, and for having those colors there.
_COST, _CELL_FINE, _KEY_FINE = 100, 10, 40
_SPLITTING = 100  # a further cost, for each gap that a step adds
_NOISE_BITS = 5
_ANY_KEY = -1


@inline
def _place(w: Walk, key: int) -> int:
    """Find a pattern's key in the table, or else a free place for it."""
    place = shift_down(key * MIXER, 40) & w.status[0].table_mask
    while w.table[place] != UNLAID and w.pattern_keys[w.table[place]] != key:
        place = place + 1 & w.status[0].table_mask
    return place


@kernel
def index_patterns(w: Walk, count: int) -> None:
    for pattern in range(count):
        w.table[_place(w, w.pattern_keys[pattern])] = pattern


@kernel
def look_up_changed(w: Walk) -> None:
    """Lay each changed cell whose key is a pattern's."""
    for k in range(w.status[0].changed):
        w.laid[w.changed[k]] = w.table[_place(w, w.keys[w.changed[k]])]


@inline
def _key(w: Walk, cell: int) -> int:
    return int(w.keys[cell] if w.laid[cell] == UNLAID else w.pattern_keys[w.laid[cell]])


@inline
def _shift(w: Walk, slot: int, k: int) -> int:
    """Tell where the key of the kth cell at a point has it, given its slot in any of them."""
    per_side: int = w.status[0].per_side
    return 8 * (k * per_side + (slot & per_side - 1))


@inline
def _fine(w: Walk, cell: int, key: int) -> int:
    return int(shift_down((key + cell * MIXER) * MIXER, 40) & w.status[0].fines_mask)


@inline
def _cost(w: Walk, cell: int, key: int) -> int:
    return int(_COST + w.fines[_fine(w, cell, _ANY_KEY)] + w.fines[_fine(w, cell, key)])


@inline
def _price(w: Walk, point: int, slot: int, bits: int) -> int:
    """Tell how much a step would add to the cost."""
    price = added = 0
    for k in range(4):
        cell = w.cells_at[4 * point + k]
        if cell >= 0 and w.is_begun[cell]:
            key = _key(w, cell)
            if w.laid[cell] == UNLAID:
                price, added = price - _cost(w, cell, key), added - 1
            key ^= bits << _shift(w, slot, k)
            if w.table[_place(w, key)] == UNLAID:
                price, added = price + _cost(w, cell, key), added + 1
    return price + _SPLITTING * max(added, 0)


@routine
def _choose(w: Walk, gap: int) -> int:
    """Give the cheapest step. It turns no bits if no point can have another color."""
    status, key = w.status[0], w.keys[gap]
    slots, least = 4 * status.per_side, 1 << 62
    step: int = w.points[gap * slots] << 16
    for slot in range(slots):
        point, color = w.points[gap * slots + slot], key >> 8 * slot & 255
        for byte in range(status.width):
            rest = w.allowed[point * status.width + byte]
            while rest:
                bits = 8 * byte + lowest_bit(rest) ^ color
                rest &= rest - 1
                status.work += 4
                if bits:
                    price = _price(w, point, slot, bits) + random_bits(status, _NOISE_BITS)
                    if price < least:
                        least, step = price, point << 16 | slot << 8 | bits
    if least >= 0:
        w.fines[_fine(w, gap, _ANY_KEY)] += _CELL_FINE
        w.fines[_fine(w, gap, key)] += _KEY_FINE
    return step


@routine
def _take(w: Walk, step: int) -> None:
    """Take a step. Taking it again takes it back."""
    status = w.status[0]
    for k in range(4):
        cell = w.cells_at[4 * (step >> 16) + k]
        if cell < 0 or not w.is_begun[cell]:
            continue
        key = _key(w, cell) ^ (step & 255) << _shift(w, step >> 8, k)
        status.surplus -= w.laid[cell] == UNLAID
        w.keys[cell], w.laid[cell] = key, w.table[_place(w, key)]
        if w.states[cell] == SAME:
            w.states[cell], w.changed[status.changed] = CHANGED, cell
            status.changed += 1
        if w.laid[cell] == UNLAID:
            status.surplus += 1
            _set_moving(w, cell)


@inline
def _set_moving(w: Walk, gap: int) -> None:
    status = w.status[0]
    if w.states[gap] != MOVING:
        w.states[gap], w.moving[status.moving] = MOVING, gap
        status.moving += 1


@routine
def _give_up(w: Walk) -> None:
    status = w.status[0]
    while status.steps:
        status.steps -= 1
        _take(w, w.trail[status.steps])
    while status.moving:
        status.moving -= 1
        w.states[w.moving[status.moving]] = CHANGED


@routine
def _start(w: Walk, gap: int) -> None:
    status = w.status[0]
    for place in range(status.fines_mask + 1):
        w.fines[place] = 0
    status.work += status.fines_mask >> 5
    _set_moving(w, gap)


@kernel
def walk_slice(w: Walk, work: int) -> bool:
    """Walk from one gap after another for so much work, and tell whether all are done."""
    status = w.status[0]
    end = status.work + work
    while status.work < end:
        if not status.moving:
            if status.turn == status.walks:
                return True
            if w.laid[w.changed[status.turn]] == UNLAID:
                _start(w, w.changed[status.turn])
            status.turn += 1
            continue
        place = random_bits(status, 30) * status.moving >> 30
        gap = w.moving[place]
        if w.laid[gap] != UNLAID:
            status.moving -= 1
            w.states[gap], w.moving[place] = CHANGED, w.moving[status.moving]
            continue
        w.trail[status.steps] = _choose(w, gap)
        _take(w, w.trail[status.steps])
        status.steps += 1
        if status.surplus < 0:
            status.steps = status.surplus = 0
        elif status.steps == status.patience:
            _give_up(w)
    return False


@inline
def _likeness(w: Walk, point: int, slot: int, bits: int) -> int:
    """Count the slots of a point's cells that would have its color, or give -1 for any gap."""
    count = 0
    for k in range(4):
        cell = w.cells_at[4 * point + k]
        if cell >= 0 and w.is_begun[cell]:
            key = _key(w, cell) ^ bits << _shift(w, slot, k)
            if w.laid[cell] == UNLAID or w.table[_place(w, key)] == UNLAID:
                return -1
            for other in range(4 * w.status[0].per_side):
                count += (key >> 8 * other ^ key >> _shift(w, slot, k)) & 255 == 0
    return count


@kernel
def smooth_changed(w: Walk, old: Int16s) -> int:
    """Wipe out some of the walks' tracks, and count the points that this changes.

    A point gets its old color back if that fits, or else one that more of its neighbors have.
    """
    status, count = w.status[0], 0
    slots = 4 * status.per_side
    for k in range(status.changed):
        cell = w.changed[k]
        for slot in range(slots):
            point, key = w.points[cell * slots + slot], _key(w, cell)
            color = key >> 8 * slot & 255
            if color == old[point]:
                continue
            most, best = _likeness(w, point, slot, 0), 0
            for other in range(-1, slots):
                new = old[point] if other < 0 else key >> 8 * other & 255
                if new != color and w.allowed[point * status.width + (new >> 3)] >> (new & 7) & 1:
                    likeness = _likeness(w, point, slot, new ^ color)
                    if likeness > (-1 if other < 0 else most):
                        most, best = likeness, new ^ color
                        if other < 0:
                            break
            if best:
                _take(w, point << 16 | slot << 8 | best)
                count += 1
    return count
