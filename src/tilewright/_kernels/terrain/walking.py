"""Closing gaps by local search: a gap walks until it meets another, or leaves the map.

A step recolors one point of a gap, which mostly moves the gap to a neighbor. It is chosen to leave
the least cost in gaps. Where no step lowers that, the gap is fined, and so is driven elsewhere.
A walk that has closed nothing for too long is taken back.
"""

from tilewright._kernels.bits import MIXER, lowest_bit, shift_down
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.search.probe import random_bits
from tilewright._kernels.terrain.keys import key_of, place_of, recolor, set_moving, shift_of
from tilewright._kernels.terrain.state import CHANGED, UNLAID, Walk

_COST = 100  # of a gap, before its fines
_SPLITTING = 100  # a further cost, for each gap that a step adds
_NOISE_BITS = 5
_ANY_KEY = -1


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
            key = key_of(w, cell)
            if w.laid[cell] == UNLAID:
                price, added = price - _cost(w, cell, key), added - 1
            key ^= bits << shift_of(w, slot, k)
            if w.table[place_of(w, key)] == UNLAID:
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
                    price -= w.pulls[slot]
                    if price < least:
                        least, step = price, point << 16 | slot << 8 | bits
    if least + w.pulls[step >> 8 & 7] >= 0:
        w.fines[_fine(w, gap, _ANY_KEY)] += status.cell_fine
        w.fines[_fine(w, gap, key)] += status.key_fine
    return step


@routine
def _start(w: Walk, gap: int) -> None:
    status = w.status[0]
    for place in range(status.fines_mask + 1):
        w.fines[place] = 0
    status.work += status.fines_mask >> 5
    set_moving(w, gap)


@routine
def _give_up(w: Walk) -> None:
    status = w.status[0]
    while status.steps:
        status.steps -= 1
        recolor(w, w.trail[status.steps])
    while status.moving:
        status.moving -= 1
        w.states[w.moving[status.moving]] = CHANGED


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
        recolor(w, w.trail[status.steps])
        status.steps += 1
        if status.surplus < 0:
            status.steps = status.surplus = 0
        elif status.steps == status.patience:
            _give_up(w)
    return False
