"""Looking up and changing the keys of cells, for walks."""

from tilewright._kernels.bits import MIXER, shift_down
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.terrain.state import CHANGED, MOVING, SAME, UNLAID, Walk


@inline
def place_of(w: Walk, key: int) -> int:
    """Find a pattern's key in the table, or else a free place for it."""
    mask: int = w.status[0].table_mask
    place: int = shift_down(key * MIXER, 40) & mask
    while w.table[place] != UNLAID and w.pattern_keys[w.table[place]] != key:
        place = place + 1 & mask
    return place


@kernel
def index_patterns(w: Walk, count: int) -> None:
    for pattern in range(count):
        w.table[place_of(w, w.pattern_keys[pattern])] = pattern


@kernel
def look_up_changed(w: Walk) -> None:
    """Lay each changed cell whose key is a pattern's."""
    for k in range(w.status[0].changed):
        w.laid[w.changed[k]] = w.table[place_of(w, w.keys[w.changed[k]])]


@inline
def key_of(w: Walk, cell: int) -> int:
    return int(w.keys[cell] if w.laid[cell] == UNLAID else w.pattern_keys[w.laid[cell]])


@inline
def shift_of(w: Walk, slot: int, k: int) -> int:
    """Tell where the key of a point's kth cell has it, given its slot in any of its cells."""
    per_side: int = w.status[0].per_side
    return 8 * (k * per_side + (slot & per_side - 1))


@inline
def set_moving(w: Walk, gap: int) -> None:
    status = w.status[0]
    if w.states[gap] != MOVING:
        w.states[gap], w.moving[status.moving] = MOVING, gap
        status.moving += 1


@routine
def recolor(w: Walk, step: int) -> None:
    """Take a step. Taking it again takes it back."""
    status = w.status[0]
    for k in range(4):
        cell = w.cells_at[4 * (step >> 16) + k]
        if cell < 0 or not w.is_begun[cell]:
            continue
        key = key_of(w, cell) ^ (step & 255) << shift_of(w, step >> 8, k)
        status.surplus -= w.laid[cell] == UNLAID
        w.keys[cell], w.laid[cell] = key, w.table[place_of(w, key)]
        if w.states[cell] == SAME:
            w.states[cell], w.changed[status.changed] = CHANGED, cell
            status.changed += 1
        if w.laid[cell] == UNLAID:
            status.surplus += 1
            set_moving(w, cell)
