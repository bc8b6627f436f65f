"""Wiping out the tracks of walks, which would show in a map as specks."""

from tilewright._kernels.jit import inline, kernel
from tilewright._kernels.layout import Int16s
from tilewright._kernels.terrain.keys import key_of, place_of, recolor, shift_of
from tilewright._kernels.terrain.state import UNLAID, Walk

_OLD = 100  # A point's old color counts for more than any number of like slots.


@inline
def _likeness(w: Walk, point: int, slot: int, bits: int) -> int:
    """Count the slots of a point's cells that would have its color, or give -1 for any gap."""
    count = 0
    for k in range(4):
        cell = w.cells_at[4 * point + k]
        if cell >= 0 and w.is_begun[cell]:
            key = key_of(w, cell) ^ bits << shift_of(w, slot, k)
            if w.laid[cell] == UNLAID or w.table[place_of(w, key)] == UNLAID:
                return -1
            for other in range(4 * w.status[0].per_side):
                count += (key >> 8 * other ^ key >> shift_of(w, slot, k)) & 255 == 0
    return count


@kernel
def smooth_changed(w: Walk, old: Int16s) -> int:
    """Give each changed point its `old` color if that fits, or else a commoner one near it.

    Return how many points this changes.
    """
    status, count = w.status[0], 0
    slots = 4 * status.per_side
    for k in range(status.changed):
        cell = w.changed[k]
        for slot in range(slots):
            point, key = w.points[cell * slots + slot], key_of(w, cell)
            color = key >> 8 * slot & 255
            if color == old[point]:
                continue
            most, best = _likeness(w, point, slot, 0), 0
            for other in range(slots):
                new = old[point] if other == slot else key >> 8 * other & 255
                if new != color and w.allowed[point * status.width + (new >> 3)] >> (new & 7) & 1:
                    likeness = _likeness(w, point, slot, new ^ color)
                    likeness += _OLD * (likeness >= 0 and new == old[point])
                    if likeness > most:
                        most, best = likeness, new ^ color
            if best:
                recolor(w, point << 16 | slot << 8 | best)
                count += 1
    return count
