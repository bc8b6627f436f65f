"""A breadth-first search for the fewest slides that split a part, after Bill Cutler."""

from tilewright._kernels.bits import MIXER, lowest_bit, popcount
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.sliding.state import (
    CAME_APART,
    DONE,
    FREE,
    FULL,
    KEY_BITS,
    MOVE_WORDS,
    PAIR_WORDS,
    PLACEMENT_BITS,
    RUNNING,
    Sliding,
)


@inline
def _for_next_axis(offset: int) -> int:
    """Turn the difference of two keys into that of the same cells' keys for the next axis."""
    along = (offset + FREE & 2 * FREE - 1) - FREE
    return (offset - along >> KEY_BITS) + (along << 2 * KEY_BITS)


@inline
def _measure(s: Sliding, one: int, other: int, axis: int, shift: int, entry: int) -> None:
    """Find how far each of two placements is from hitting the other, with the first one shifted."""
    a, a_end = s.first_run[3 * one + axis], s.first_run[3 * one + axis + 1]
    b, b_end = s.first_run[3 * other + axis], s.first_run[3 * other + axis + 1]
    ahead = behind = FREE
    s.status[0].work += 6 * (a_end - a + b_end - b)
    while a < a_end and b < b_end:
        before = s.runs[2 * b] - s.runs[2 * a + 1] - shift
        after = s.runs[2 * a] + shift - s.runs[2 * b + 1]
        ahead = min(ahead, before if before > 0 else FREE)
        behind = min(behind, FREE if before > 0 else after)
        a, b = a + (before > 0), b + (before <= 0)
    s.pairs[entry + 2 + 2 * axis], s.pairs[entry + 3 + 2 * axis] = ahead, behind


@routine
def _measure_pair(s: Sliding, one: int, other: int, offset: int, entry: int) -> None:
    for axis in range(3):
        _measure(s, one, other, axis, offset, entry)
        offset = _for_next_axis(offset)


@inline
def _find_distances(s: Sliding, node: int) -> None:
    """Keep those of the node before, for each two members that lie to each other as they did."""
    status, places, lain = s.status[0], s.places, s.lain
    size = status.size
    for i in range(size):
        key, one = places[node * size + i], s.pieces[s.members[i]]
        change = key - lain[i] if node else i
        lain[i], lain[size + i], changed = key, change, 0
        for j in range(i):
            changed |= int(lain[size + j] != change) << j
        own = (status.stamp << PLACEMENT_BITS | one) << PLACEMENT_BITS
        while changed:
            j, changed = lowest_bit(changed), changed & changed - 1
            offset, tag = key - lain[j], own | s.pieces[s.members[j]]
            mixed = ((offset ^ offset >> KEY_BITS) * MIXER + (tag & 0xFFFFFFFF)) * MIXER
            entry = PAIR_WORDS * (mixed >> 44 & status.pair_mask)
            if s.pairs[entry] != tag or s.pairs[entry + 1] != offset:
                s.pairs[entry], s.pairs[entry + 1] = tag, offset
                _measure_pair(s, one, s.pieces[s.members[j]], offset, entry)
            for axis in range(3):
                s.distances[(axis * size + i) * size + j] = s.pairs[entry + 2 + 2 * axis]
                s.distances[(axis * size + j) * size + i] = s.pairs[entry + 3 + 2 * axis]
    status.work += 12 * size * size


@inline
def _can_slide(s: Sliding, axis: int, distance: int) -> bool:
    """Return whether some members can slide so far without the others. Note whom each one hits."""
    size, pushes = s.status[0].size, s.pushes
    for i in range(size):
        row, mask = (axis * size + i) * size, 1 << i
        for j in range(size):
            mask |= int(s.distances[row + j] <= distance) << j
        pushes[i] = mask
    s.status[0].work += 4 * size * size
    # None can if the first drags all the others along, and each of those drags the first.
    everyone, before = (1 << size) - 1, -1
    dragged = dragging = everyone & 1  # An assembly may have no pieces.
    while dragged + dragging != before and dragged & dragging != everyone:
        before = dragged + dragging
        for i in range(size):
            dragged |= pushes[i] & -(dragged >> i & 1)
            dragging |= int(pushes[i] & dragging != 0) << i
    return dragged & dragging != everyone


@inline
def _find_pushes(s: Sliding, axis: int, distance: int) -> bool:
    """Like `_can_slide`, and if some can, find all that each drags along or is dragged by."""
    if not _can_slide(s, axis, distance):
        return False
    size, pushes = s.status[0].size, s.pushes
    for via in range(size):
        onward = pushes[via]
        for i in range(size):
            pushes[i] |= onward & -(pushes[i] >> via & 1)
    for i in range(size):
        mask = 0
        for j in range(size):
            mask |= (pushes[j] >> i & 1) << j
        pushes[size + i] = mask
    return True


@inline
def _add(s: Sliding, node: int, moved: int, axis: int, distance: int) -> None:
    """Add the node that a slide leads to, unless it is known. There must be room."""
    status, places = s.status[0], s.places
    size, new, code, left = status.size, status.nodes, s.hashes[node], moved
    step = distance << KEY_BITS * axis
    while left:
        code, left = code + distance * s.factors[3 * lowest_bit(left) + axis], left & left - 1
    status.work += 40 + 2 * size
    mask = 2 * status.capacity - 1
    slot = (code ^ code >> 29) * MIXER >> 32 & mask
    while s.slots[slot] >> 32 == status.search:
        old = s.slots[slot] & 0xFFFFFFFF
        if s.hashes[old] == code:
            differs = 0
            for k in range(size):
                differs |= places[old * size + k] ^ places[node * size + k] + (
                    step & -(moved >> k & 1)
                )
            if not differs:
                return
        slot = slot + 1 & mask
    for k in range(size):
        places[new * size + k] = places[node * size + k] + (step & -(moved >> k & 1))
    s.slots[slot], s.hashes[new], s.parent[new] = status.search << 32 | new, code, node
    s.moved[new], s.slid[new], status.nodes = moved, 4 * distance + axis, new + 1


@routine
def _add_slides(s: Sliding, node: int, axis: int, distance: int) -> bool:
    """Slide each set that drags no other member along. Return False if there is no room."""
    status, choices = s.status[0], s.choices
    everyone, top = (1 << status.size) - 1, 2
    choices[0] = choices[1] = 0
    while top:
        top -= 2
        sliding, staying = choices[top], choices[top + 1]
        while sliding | staying != everyone:
            member = lowest_bit(~(sliding | staying))
            choices[top], choices[top + 1] = sliding, staying | s.pushes[status.size + member]
            sliding, top = sliding | s.pushes[member], top + 2
        if sliding and staying:
            if status.nodes == status.capacity:
                return False
            if sliding & 1:
                _add(s, node, staying, axis, -distance)
            else:
                _add(s, node, sliding, axis, distance)
    return True


@routine
def _log(s: Sliding, moved: int, axis: int, distance: int) -> int:
    """Return the pieces that some members are."""
    status, pieces = s.status[0], 0
    for member in range(status.size):
        pieces |= (moved >> member & 1) << s.members[member]
    at, status.logged = MOVE_WORDS * status.logged, status.logged + 1
    s.log[at], s.log[at + 1] = s.waiting[status.parts - 1], pieces
    s.log[at + 2], s.log[at + 3] = axis, distance
    return pieces


@routine
def _split(s: Sliding, node: int, loose: int) -> bool:
    """If some members can be drawn clear of the others, put the two parts in this one's place."""
    status = s.status[0]
    size, least, best, best_axis, best_sign = status.size, status.size, 0, 0, 0
    for axis in range(status.axes):
        if loose >> axis & 1 and _find_pushes(s, axis, FREE - 1):
            for k in range(2 * size):
                if popcount(s.pushes[k]) < least:
                    least, best, best_axis = popcount(s.pushes[k]), s.pushes[k], axis
                    best_sign = 1 if k < size else -1
    if not best:
        return False
    drawn = _log(s, best, best_axis, best_sign * FREE)
    for k in range(size):
        s.origin[s.members[k]] = s.places[size * node + k]
    while node:
        _log(s, s.moved[node], s.slid[node] & 3, s.slid[node] >> 2)
        node = s.parent[node]
    s.waiting[status.parts], s.waiting[status.parts - 1] = (
        s.waiting[status.parts - 1] ^ drawn,
        drawn,
    )
    status.parts, status.nodes = status.parts + 1, 0
    return True


@routine
def _is_group(s: Sliding, is_sure: bool) -> bool:
    """If the members may stay together, be done with them. A whole assembly never may."""
    status, groups = s.status[0], -1 if s.status[0].logged else 0
    for member in range(status.size):
        placement = s.pieces[s.members[member]]
        groups &= s.sure_group[placement] if is_sure else s.may_stay[placement]
    if groups:
        _log(s, 0, 0, 0)
        status.parts, status.nodes = status.parts - 1, 0
    return groups != 0


@routine
def _begin_part(s: Sliding) -> None:
    status, size = s.status[0], 0
    left = s.waiting[status.parts - 1]
    while left:
        s.members[size], left = lowest_bit(left), left & left - 1
        s.places[size] = s.origin[s.members[size]]
        size += 1
    status.size = size
    if size < 2 and status.logged:
        status.parts -= 1
    elif not _is_group(s, True):
        for k in range(3 * size):
            s.distances[k * size + k % size] = FREE
        status.search, status.nodes, status.head = status.search + 1, 1, 0
        s.hashes[0], s.slots[0] = 0, status.search << 32


@routine
def _begin_assembly(s: Sliding) -> None:
    status, count = s.status[0], 0
    for at in range(status.row * status.row_width, (status.row + 1) * status.row_width):
        if s.assemblies[at] >= 0:
            s.pieces[count], s.origin[count] = s.assemblies[at], 0
            count += 1
    s.waiting[0], status.parts, status.nodes, status.logged = (1 << count) - 1, 1, 0, 0
    status.is_begun = True


@kernel
def slide_slice(s: Sliding, work: int) -> int:
    """Go on with the assemblies for about so much work.

    After FULL, give it more capacity, and it starts the same assembly again.
    """
    status = s.status[0]
    status.work = 0
    while status.row < status.rows:
        if status.work > work:
            return RUNNING
        if not status.is_begun:
            _begin_assembly(s)
        # A path has fewer moves than there are nodes, and a part takes one more entry at most.
        has_room = status.logged + status.nodes + 1 < status.capacity
        if not status.parts or status.head == status.nodes > 0:
            if not has_room or not status.parts or not _is_group(s, False):
                s.verdicts[status.row] = not status.parts
                status.row, status.is_begun = status.row + has_room, False
                if has_room and status.wants_moves and not status.parts:
                    return CAME_APART
        elif has_room and not status.nodes:
            _begin_part(s)
        elif has_room:
            node, status.head = status.head, status.head + 1
            _find_distances(s, node)
            loose = 0  # a bit for each axis along which anything can slide
            for axis in range(status.axes):
                loose |= int(_can_slide(s, axis, 1)) << axis
            for axis in range(0 if _split(s, node, loose) else status.axes):
                distance = 1
                while has_room and loose >> axis & 1 and _find_pushes(s, axis, distance):
                    has_room, distance = _add_slides(s, node, axis, distance), distance + 1
        if not has_room:
            status.is_begun = False
            return FULL
    return DONE
