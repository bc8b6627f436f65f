"""A breadth-first search for the fewest slides that split a part, after Bill Cutler."""

from tilewright._kernels.bits import lowest_bit, popcount
from tilewright._kernels.jit import inline, kernel, routine
from tilewright._kernels.sliding.state import (
    CAME_APART,
    DONE,
    FREE,
    FULL,
    KEY_BITS,
    MOVE_WORDS,
    PAIR_WORDS,
    RUNNING,
    Sliding,
)

_MIX = 0x2545F4914F6CDD1D


@inline
def _key(along: int, second: int, third: int) -> int:
    return along + (second << KEY_BITS) + (third << 2 * KEY_BITS)


@routine
def _measure(s: Sliding, one: int, other: int, axis: int, shift: int, entry: int) -> None:
    """Find how far each of two placements is from hitting the other, with the first one shifted."""
    width = s.status[0].cell_width
    a, b = (3 * one + axis) * width, (3 * other + axis) * width
    a_end, b_end, ahead, behind = a + s.sizes[one], b + s.sizes[other], FREE, FREE
    s.status[0].work += 4 * (a_end - a + b_end - b)
    while a < a_end and b < b_end:
        distance = s.keys[b] - s.keys[a] - shift
        ahead = min(ahead, distance if distance > 0 else FREE)
        behind = min(behind, FREE if distance > 0 else -distance)
        a, b = a + (distance > 0), b + (distance <= 0)
    s.pairs[entry + 2 + 2 * axis], s.pairs[entry + 3 + 2 * axis] = ahead, behind


@inline
def _find_distances(s: Sliding, node: int) -> None:
    status, places = s.status[0], s.places
    size = status.size
    for i in range(size):
        here = 3 * (node * size + i)
        for j in range(i):
            there = 3 * (node * size + j)
            x, y = places[here] - places[there], places[here + 1] - places[there + 1]
            z = places[here + 2] - places[there + 2]
            offset, tag = _key(x, y, z), status.stamp << 12 | s.members[i] << 6 | s.members[j]
            mixed = (offset * _MIX + (tag & 4095) ^ offset >> KEY_BITS) * _MIX
            entry = PAIR_WORDS * (mixed >> 44 & status.pair_mask)
            if s.pairs[entry] != tag or s.pairs[entry + 1] != offset:
                s.pairs[entry], s.pairs[entry + 1] = tag, offset
                one, other = s.pieces[s.members[i]], s.pieces[s.members[j]]
                _measure(s, one, other, 0, offset, entry)
                _measure(s, one, other, 1, _key(y, z, x), entry)
                _measure(s, one, other, 2, _key(z, x, y), entry)
            for axis in range(3):
                s.distances[(axis * size + i) * size + j] = s.pairs[entry + 2 + 2 * axis]
                s.distances[(axis * size + j) * size + i] = s.pairs[entry + 3 + 2 * axis]
    status.work += 20 * size * size


@inline
def _find_pushes(s: Sliding, axis: int, distance: int) -> bool:
    """Return whether some members can slide so far without the others."""
    size, pushes = s.status[0].size, s.pushes
    for i in range(size):
        row, mask = (axis * size + i) * size, 1 << i
        for j in range(size):
            mask |= int(s.distances[row + j] <= distance) << j
        pushes[i] = mask
    for via in range(size):
        onward = pushes[via]
        for i in range(size):
            pushes[i] |= onward & -(pushes[i] >> via & 1)
    s.status[0].work += 4 * size * size
    common = (1 << size) - 1
    for i in range(size):
        common &= pushes[i]
    if common == (1 << size) - 1:
        return False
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
    words, new, code, left = 3 * status.size, status.nodes, s.hashes[node], moved
    for k in range(words):
        places[new * words + k] = places[node * words + k]
    while left:
        k = 3 * lowest_bit(left) + axis
        places[new * words + k] += distance
        code, left = code + distance * s.factors[k], left & left - 1
    status.work += 60 + 2 * words
    mask = 2 * status.capacity - 1
    slot = (code ^ code >> 29) * _MIX >> 32 & mask
    while s.slots[slot] >> 32 == status.search:
        old = s.slots[slot] & 0xFFFFFFFF
        if s.hashes[old] == code:
            differs = 0
            for k in range(words):
                differs |= places[old * words + k] ^ places[new * words + k]
            if not differs:
                return
        slot = slot + 1 & mask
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
def _split(s: Sliding, node: int) -> bool:
    """If some members can be drawn clear of the others, put the two parts in this one's place."""
    status = s.status[0]
    size, least, best, best_axis, best_sign = status.size, status.size, 0, 0, 0
    for axis in range(status.axes):
        if _find_pushes(s, axis, FREE - 1):
            for k in range(2 * size):
                if popcount(s.pushes[k]) < least:
                    least, best, best_axis = popcount(s.pushes[k]), s.pushes[k], axis
                    best_sign = 1 if k < size else -1
    if not best:
        return False
    drawn = _log(s, best, best_axis, best_sign * FREE)
    for k in range(3 * size):
        s.origin[3 * s.members[k // 3] + k % 3] = s.places[3 * size * node + k]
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
        for axis in range(3):
            s.places[3 * size + axis] = s.origin[3 * s.members[size] + axis]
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
            s.pieces[count] = s.assemblies[at]
            s.origin[3 * count] = s.origin[3 * count + 1] = s.origin[3 * count + 2] = 0
            count += 1
    s.waiting[0], status.parts, status.nodes, status.logged = (1 << count) - 1, 1, 0, 0
    status.stamp, status.is_begun = status.stamp + 1, True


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
            for axis in range(0 if _split(s, node) else status.axes):
                distance = 1
                while has_room and _find_pushes(s, axis, distance):
                    has_room, distance = _add_slides(s, node, axis, distance), distance + 1
        if not has_room:
            status.is_begun = False
            return FULL
    return DONE
